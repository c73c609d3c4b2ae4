import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import InputError
from grader.text import decode, encoding_of, read_text, write_text

ROSTER = "id,name\n007,{}\n008,Student B\n"
SOURCE = "import numpy as np\n\n# {}\ndef f(x):\n    return np.sum(x**2)\n"
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("template", [ROSTER, SOURCE])
@pytest.mark.parametrize(
    "word", ["é", "à", "Søren", "Muñoz", "João", "Müller", "Hélène", "O’Neil", "x²", "±1", "€5"]
)
def test_one_western_word_is_enough(template, word):
    text = template.format(word)
    assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize("template", [ROSTER, SOURCE])
@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1250", "oblicz gradient funkcji błędu względem wag, a następnie zwróć"),
        ("cp1251", "Студент А"),
        ("cp1253", "υπολογισμός της κλίσης"),
        ("cp1254", "kayıp işlevinin eğimini ağırlıklara göre hesapla"),
        ("cp1255", "חישוב הגרדיאנט"),
        ("cp1256", "حساب التدرج"),
        ("cp932", "勾配を計算する"),
        ("gbk", "计算梯度"),
        ("cp949", "기울기를 계산"),
        ("cp950", "計算梯度"),
    ],
)
def test_other_windows_code_pages(template, encoding, words):
    text = template.format(words)
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("text", ["a", "id\n7\n", ROSTER.format("学生一"), SOURCE.format("∇α")])
def test_unicode_with_and_without_a_mark(encoding, text):
    data = text.replace("\n", "\r\n").encode(encoding)
    assert decode(data) == text
    assert encoding_of(data) == encoding


def test_an_accent_far_into_a_long_file():
    text = "x = 1\n" * 50_000 + "# Müller\n"
    assert decode(text.encode("cp1252")) == text


def test_a_stray_byte_does_not_garble_utf8():
    assert decode("α + β·γ ".encode() + b"\x92") == "α + β·γ \ufffd"


def test_old_mac_line_ends():
    assert decode(b"a\rb\r\nc") == "a\nb\nc"


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.binary(max_size=60))
def test_any_bytes_become_storable_text(data):
    assert b"\r" not in decode(data).encode("utf-8")


def test_writing_leaves_only_the_file(tmp_path):
    path = tmp_path / "new" / "a.txt"
    write_text(path, "α\n")
    assert read_text(path) == "α\n"
    assert list(path.parent.iterdir()) == [path]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.txt: cannot be read"):
        read_text(tmp_path / "gone.txt")
