import re

import pytest

from perceptron_lab.course.markdown import rendered


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script><img src=x onerror=alert(1)>",
        "<a href='javascript:alert(1)'>x</a> ![x](https://example.org/x.png)",
        r"$\href{javascript:alert(1)}{x}$ $$\text{<script>alert(1)</script>}$$",
        r"$\frac{<script>$",
    ],
)
def test_text_runs_nothing_and_fetches_nothing(text):
    assert not any(word in rendered(text) for word in ("<script", "onerror", "javascript:", "src="))


def test_formulas_keep_their_symbols():
    assert "<mi>z</mi><mo>&lt;</mo><mi>γ</mi>" in rendered(r"$z < \gamma$")
    assert rendered("$$a = b = c$$").count("<math") == 3  # so that it can wrap on a phone


@pytest.mark.parametrize("kind, mark", [("aligned", "&"), ("gathered", "")])
def test_a_formula_keeps_its_lines(kind, mark):
    page = rendered(rf"$$\begin{{{kind}}} a {mark}= b \\ {mark}= c \end{{{kind}}}$$")
    assert page.count("<mtr>") == 2 and "&amp;" not in page


@pytest.mark.parametrize(
    "text",
    [
        r"\\(w_1\\)",
        r"\\[ w_1 \\]",
        r"\begin{equation}w_1\end{equation}",
        "so\n$$w_1$$\nand",
        "$ w_1 $",
    ],
)
def test_jupyters_delimiters(text):
    assert "<msub><mi>w</mi><mn>1</mn></msub>" in rendered(text)


@pytest.mark.parametrize(
    "text, wanted, unwanted",
    [
        ("We have:\n$$\na\n=\nb\n+ c\n$$\nso $x$", "\nso <math", "<h1|<ul"),
        (r"$$a = b \\[2pt] c$$", "</mtr><mtr>", "pt"),
        (r"$\cancel{a}$", "<menclose notation=", "cancel"),
        (r"so \begin{align}a\end{align}", "<mtable", "begin"),
        ("a|b\n-|-\n$|w|$|last", "<td>last</td>", r"\$"),
        ("`$a$` costs \\$1, or $2\n\nor $3", "<code>$a$</code> costs $1, or $2", "<math"),
    ],
)
def test_formulas_are_not_read_as_markdown(text, wanted, unwanted):
    assert wanted in rendered(text) and not re.search(unwanted, rendered(text))


def test_macros_are_shown_and_not_expanded():
    names = [f"\\{letter}x" for letter in "abcdefghijklm"]
    bomb = "".join(f"\\def{b}{{{a * 9}}}" for a, b in zip(names, names[1:], strict=False))
    assert f"<code>{bomb}{names[-1]}</code>" in rendered(f"${bomb}{names[-1]}$")
