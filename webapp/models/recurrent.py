"""The two classic recurrent translators. In each, `call` trains, and `encode` and `step` decode.

Their loops are unrolled, which LiteRT needs and which trains faster on a CPU.
Shapes: B sentences, S source symbols, T target symbols, U units, V target vocabulary.
"""

from collections.abc import Mapping

import keras
from keras import layers, ops

from webapp.models.config import CharLstmConfig, RecurrentConfig, WordRnnConfig
from webapp.models.layers import Tensor


class CharLstm(keras.Model):
    """An LSTM reads one-hot characters, and hands only its last states to another that writes."""

    def __init__(self, config: CharLstmConfig) -> None:
        super().__init__(name="char_lstm")
        self.config, self.state_size = config, 2 * config.units
        self.encoder = layers.LSTM(config.units, return_state=True, unroll=True, name="encoder")
        self.decoder = layers.LSTM(config.units, return_sequences=True, unroll=True, name="decoder")
        self.softmax = layers.Dense(
            config.target_vocabulary_size, "softmax", dtype="float32", name="softmax"
        )
        self.encoder.build((None, None, config.source_vocabulary_size))
        self.decoder.build((None, None, config.target_vocabulary_size))
        self.softmax.build((None, config.units))
        self.built = True

    def call(self, batch: Mapping[str, Tensor]) -> Tensor:
        """Teacher forcing: `source`, [B, S], and `target`, [B, T], to probabilities, [B, T, V]."""
        states = ops.split(self.encode(batch["source"]), 2, axis=1)
        written = ops.one_hot(batch["target"], self.config.target_vocabulary_size)
        return self.softmax(self.decoder(written, initial_state=states))

    def encode(self, source: Tensor) -> Tensor:
        """To both states side by side, [B, 2U]."""
        _, *states = self.encoder(ops.one_hot(source, self.config.source_vocabulary_size))
        return ops.concatenate(states, axis=1)

    def step(self, state: Tensor, token: Tensor) -> dict[str, Tensor]:
        """The next character's probabilities, [B, V], after `token`, [B]."""
        written = ops.one_hot(token, self.config.target_vocabulary_size)
        output, states = self.decoder.cell(written, ops.split(state, 2, axis=1))
        return {"probabilities": self.softmax(output), "new_state": ops.concatenate(states, axis=1)}

    def named_weights(self) -> dict[str, Tensor]:
        return named(encoder=self.encoder, decoder=self.decoder, decoder_softmax=self.softmax)


class WordRnn(keras.Model):
    """Five layers. The decoder sees only the encoder's summary, so it writes all words at once."""

    def __init__(self, config: WordRnnConfig) -> None:
        super().__init__(name="word_rnn")
        self.config, self.state_size = config, 2 * config.units

        def both_ways(name: str, return_sequences: bool) -> layers.Layer:
            one_way = layers.LSTM(
                config.units,
                return_sequences=return_sequences,
                dropout=config.dropout,
                unroll=True,
                name="lstm",
            )
            return layers.Bidirectional(one_way, name=name)

        self.embedding = layers.Embedding(
            config.source_vocabulary_size, config.embedding_dim, name="embedding"
        )
        self.encoder = both_ways("encoder", return_sequences=False)
        self.repeat = layers.RepeatVector(config.target_length)
        self.decoder = both_ways("decoder", return_sequences=True)
        self.dense = layers.Dense(config.target_vocabulary_size, name="softmax")
        self.embedding.build((None, None))
        self.encoder.build((None, None, config.embedding_dim))
        self.decoder.build((None, None, self.state_size))
        self.dense.build((None, self.state_size))
        self.built = True

    def call(self, batch: Mapping[str, Tensor]) -> Tensor:
        """`source`, [B, S], to probabilities, [B, T, V]."""
        return self.step(self.encode(batch["source"]))["probabilities"]

    def encode(self, source: Tensor) -> Tensor:
        return self.encoder(self.embedding(source))

    def step(self, state: Tensor) -> dict[str, Tensor]:
        # The softmax stands apart from its layer only to stay in float32 under mixed precision.
        logits = ops.cast(self.dense(self.decoder(self.repeat(state))), "float32")
        return {"probabilities": keras.activations.softmax(logits)}

    def named_weights(self) -> dict[str, Tensor]:
        return named(
            encoder_embedding=self.embedding,
            encoder_forward=self.encoder.forward_layer,
            encoder_backward=self.encoder.backward_layer,
            decoder_forward=self.decoder.forward_layer,
            decoder_backward=self.decoder.backward_layer,
            decoder_softmax=self.dense,
        )


RecurrentNetwork = CharLstm | WordRnn


def recurrent_network(config: RecurrentConfig) -> RecurrentNetwork:
    if isinstance(config, CharLstmConfig):
        return CharLstm(config)
    return WordRnn(config)


def named(**parts: layers.Layer) -> dict[str, Tensor]:
    """By names of our own, since stored files must outlast Keras's way of naming inner layers."""
    return {f"{name}/{it.name}": it for name, layer in parts.items() for it in layer.weights}
