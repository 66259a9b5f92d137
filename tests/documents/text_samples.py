"""The text formats, as their usual tools write them."""

LETTER = """\
Dear friends,

  - The café is open.
  - It costs €5 – that’s all.

Thank you very much.
"""

PAGE = """\
<!DOCTYPE html>
<html lang="en-GB">
<head>
  <meta http-equiv="Content-Type" content="text/html; charset=windows-1252">
  <title>The new office</title>
  <style>p > b { color: red }</style>
</head>
<body>
  <!-- Keep this comment. -->
  <p>We bought a <b>red</b> car for the café.</p>
  <p>Please read <a href="book.html?a=1&amp;b=2">the book</a> before the meeting.</p>
  <img src="garden.png" alt="The garden">
  <pre>print("Good morning")</pre>
  <script>let open = "The door is open.";</script>
</body>
</html>
"""

SUBTITLES = """\
1
00:00:01,000 --> 00:00:04,200
We bought a red car
for the children of the café.

2
00:00:04,500 --> 00:00:06,000
- Where is the dog?
- In the garden.

7
00:01:07,250 --> 00:01:09,000 X1:40 X2:600 Y1:20 Y2:50
{\\an8}<i>The door is open.</i>

8
01:02:03,004 --> 01:02:05,000
<font color="#ffff00">Bread & water,</font> please.

"""

CATALOG = r"""# Messages of the café.
#, fuzzy
msgid ""
msgstr ""
"Project-Id-Version: shop 1.0\n"
"Language: \n"
"MIME-Version: 1.0\n"
"Content-Type: text/plain; charset=CHARSET\n"
"Content-Transfer-Encoding: 8bit\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"

#. Shown after signing in.
#: shop/views.py:10 shop/a-long-name.py:200
#, python-format
msgid "Good morning, %(name)s!"
msgstr ""

# Agreed with the owner.
#: shop/views.py:14
msgid "Basket"
msgstr "Mon panier à moi"

#: shop/views.py:20
#, c-format
msgid "You have %d new book."
msgid_plural "You have %d new books."
msgstr[0] ""
msgstr[1] ""

#| msgid "Shut"
msgctxt "door"
msgid ""
"The door is "
"open.\n"
msgstr ""

#, fuzzy
#~ msgid "Old"
#~ msgstr "Vieux"
"""
