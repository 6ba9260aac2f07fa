"""Ways to spoil a file, as typing, editors and ill will do."""

import re

NUMBERS = [
    "0", "-1", "1", "2", "7", "0.001", "1e-320", "1e308", "1e999", "999", "99999999999", "1.5", "1,5", "nan", "inf",
    "-0", "٣", "²", "0x10", "9" * 5000, "",
]  # fmt: skip
WORDS = [
    "", " ", "null", "~", "yes", "none", "[]", "{}", "[[a]]", "{a: {b: c}}", "*a", "&a", "!!set", "..", "../x", "/",
    "CON", ".", "=1+1", "名前", "שלום", "🔥", "e\u0301", "\u202e", "\u200d", "\u00ad", "\x00", "\x1b[2J", "\u2028",
    "x" * 300, "a " * 400, "builtin:", "builtin:line/trick", "line", "rayracers", "name", "count", "id", "card", "self",
]  # fmt: skip
MARKS = [
    "{{", "}}", "{%", "%}", "{#", "<", ">", "&", '"', "'", "**", "*", "{", "}", "\\", ",", ";", "\t", "\n", "\r", ":",
    "- ", "#", "|", "(", ")", "%", "```", "---\n", "<g>", "</g>", "<![CDATA[", "&#0;", "url(#", "\ufeff",
]  # fmt: skip
ENCODINGS = ["utf-8-sig", "utf-16", "utf-16-le", "cp1252", "utf-32", "shift_jis"]
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_WORD = re.compile(r"[A-Za-z_][\w-]*")
_VALUE = re.compile(r'(?<=")[^"=<>\n]*(?=")|(?<=: )[^\n]+|(?<=,)[^,\n]*')


def mutate(data, random):
    text = data.decode("utf-8", "replace")
    if random.random() < 0.04:
        return text.encode(random.choice(ENCODINGS), "replace")
    if random.random() < 0.03 and data:
        at = random.randrange(len(data))
        return data[:at] + (random.randbytes(3) + data[at + 1 :]) * random.randrange(2)
    return random.choice(_WAYS)(text, random).encode()


def _replaced(pattern, choices):
    def way(text, random):
        found = list(pattern.finditer(text))
        if not found:
            return random.choice(WORDS)
        start, end = random.choice(found).span()
        return text[:start] + (random.choice(choices) if choices else random.choice(found)[0]) + text[end:]

    return way


def _inserted(text, random):
    at = random.randrange(len(text) + 1)
    return text[:at] + random.choice(MARKS + WORDS) + text[at:]


def _deleted(text, random):
    at = random.randrange(len(text) + 1)
    return text[:at] + text[at + random.choice([1, 1, 2, 9]) :]


def _line_moved(text, random):
    lines = text.split("\n")
    line = lines.pop(random.randrange(len(lines)))
    for _ in range(random.choice([0, 0, 1, 2, 9])):
        lines.insert(random.randrange(len(lines) + 1), line)
    return "\n".join(lines)


_WAYS = [
    *[_replaced(_NUMBER, NUMBERS)] * 3,
    _replaced(_WORD, WORDS),
    _replaced(_WORD, None),
    _replaced(_VALUE, WORDS + NUMBERS),
    _replaced(_VALUE, None),
    _inserted,
    _deleted,
    _line_moved,
]
