"""The Keras networks and their tokenizers. `config` and `tokenizer` do not import Keras."""
