"""The exports are read back by pyslet (QTI) and gift-pegjs (GIFT), not by our code."""

import io
import json
import subprocess
import xml.etree.ElementTree as ET
from pathlib import Path
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from pyslet import imscpv1p2
from pyslet.qtiv1 import common, item, xml

from mlsteps.cli import main
from mlsteps.teaching.exams.kinds import KINDS
from mlsteps.widgets.quizzes.bank import BANK, read_questions
from mlsteps.widgets.quizzes.markdown import MARKDOWN, render

OWN = Path(__file__).with_name("own-quiz.toml")
NUMERIC = Path(__file__).with_name("numeric-quiz.toml")
EVERY_QUIZ = [*sorted(BANK.glob("*.toml")), OWN]


def export(form, folder, *chapters):
    assert main(["quiz", form, *map(str, chapters), "--out", str(folder)]) == 0
    (path,) = folder.iterdir()
    return path


def words(html):
    return " ".join(html.split())


def in_the_bank():
    def html(markdown):
        return words(render(markdown, MARKDOWN))

    return [
        (html(q.ask), [(html(o.text), o.correct, html(o.why)) for o in q.options])
        for path in EVERY_QUIZ
        for q in read_questions(path)
    ]


def descendants(element, name):
    kind = getattr(common, name, None) or getattr(item, name)
    return list(element.find_children_depth_first(kind, True))


def qti_question(question):
    def html(element):
        return words(descendants(element, "MatText")[0].get_value())

    reasons = {each.ident: html(each) for each in descendants(question, "ItemFeedback")}
    shown, right = {}, set()
    for condition in descendants(question, "RespCondition"):
        choice = descendants(condition, "VarEqual")[0].get_value()
        for link in descendants(condition, "DisplayFeedback"):
            shown[choice] = reasons[link.linkRefID]
        if [v.get_value() for v in descendants(condition, "SetVar")] == ["100"]:
            right.add(choice)
    labels = descendants(question, "ResponseLabel")
    return html(question), [(html(o), o.ident in right, shown[o.ident]) for o in labels]


def qti_sections(path):
    package = imscpv1p2.ContentPackage(str(path))
    sections = []
    with ZipFile(path) as archive:
        for resource in package.manifest.root.Resources.Resource:
            assert resource.type == "imsqti_xmlv1p2"
            document = xml.QTIDocument()
            document.read(src=io.BytesIO(archive.read(str(resource.href))))
            (section,) = document.root.Assessment.SectionMixin
            sections.append(section)
    package.close()
    return sections


def qti_numeric(question):
    def value(name):
        (element,) = descendants(question, name)
        return element.get_value()

    always, _ = descendants(question, "RespCondition")
    assert descendants(always, "Other")
    assert always.continueFlag
    (link,) = descendants(always, "DisplayFeedback")
    (feedback,) = descendants(question, "ItemFeedback")
    assert link.linkRefID == feedback.ident == "general_fb"
    assert value("SetVar") == "100"
    ask, why = (words(text.get_value()) for text in descendants(question, "MatText"))
    return ask, value("VarGTE"), value("VarEqual"), value("VarLTE"), why


def test_pyslet_reads_back_every_question(tmp_path):
    sections = qti_sections(export("qti", tmp_path, *EVERY_QUIZ))
    found = [qti_question(q) for section in sections for q in section.SectionItemMixin]
    assert found == in_the_bank()


def test_pyslet_reads_numeric_questions_with_math_that_canvas_typesets(tmp_path):
    (section,) = qti_sections(export("qti", tmp_path, NUMERIC))
    first, second, third, choice = section.SectionItemMixin
    assert list(map(qti_numeric, [first, second, third])) == [
        (
            '<p>Find</p> <div class="math block"> $$0.1 + 0.2$$ </div>',
            *("0.2", "0.3", "0.4"),
            "<p>#### It is {0.3} ~ &lt;b&gt; = a: b</p>",
        ),
        ("<p>Below zero?</p>", "-2", "-2", "-2", "<p>Yes.</p>"),
        ("<p>Tiny?</p>", "0.00000009", "0.0000001", "0.00000011", "<p>Very.</p>"),
    ]
    assert [right for _, right, _ in qti_question(choice)[1]] == [True, False]


def test_a_numeric_question_in_gift(tmp_path):
    blocks = export("gift", tmp_path, NUMERIC).read_text("utf-8").split("\n\n")
    assert blocks[1].endswith(
        "{#0.3:0.1\n" r"####<p>\#\#\#\# It is \{0.3\} \~ &lt;b&gt; \= a\: b</p>" "\n}"
    )
    assert blocks[3] == (
        "::numeric-quiz 3::[html]<p>Tiny?</p>{#0.0000001:0.00000001\n"
        "####<p>Very.</p>\n}"
    )


def export_bank(form, folder):
    options = ["--seed", "3", "--variants", "2", "--out", str(folder)]
    assert main(["bank", form, *options, "--topics", *KINDS]) == 0
    (path,) = folder.iterdir()
    return path


@pytest.fixture(scope="module")
def read_gift(tmp_path_factory):
    folder = tmp_path_factory.mktemp("npm")
    subprocess.run(
        ["npm", "install", "--prefix", folder, "gift-pegjs@1.0.2"], check=True
    )
    script = """const text = require("fs").readFileSync(process.argv[1], "utf8");
    console.log(JSON.stringify(require("gift-pegjs").parse(text)));"""
    return lambda path: json.loads(
        subprocess.check_output(["node", "-e", script, path], cwd=folder)
    )


@pytest.mark.install
def test_gift_pegjs_finds_the_same_bank_as_pyslet(read_gift, tmp_path):
    def as_in_qti(html):
        return words(html["text"]).replace(r"\[", "$$").replace(r"\]", "$$")

    (root,) = qti_sections(export_bank("qti", tmp_path / "qti"))
    parsed = iter(read_gift(export_bank("gift", tmp_path / "gift")))
    assert len(root.SectionItemMixin) == len(KINDS)
    for group in root.SectionItemMixin:
        assert next(parsed)["title"] == f"mlsteps/bank/{group.title}"
        for ask, low, answer, _, why in map(qti_numeric, group.SectionItemMixin):
            question = next(parsed)
            assert question["type"] == "Numerical"
            assert as_in_qti(question["stem"]) == ask
            assert as_in_qti(question["globalFeedback"]) == why
            assert question["choices"] == {
                "type": "range",
                "number": float(answer),
                "range": pytest.approx(float(answer) - float(low)),
            }
    assert not list(parsed)


@pytest.mark.install
def test_gift_pegjs_reads_back_every_question(read_gift, tmp_path):
    parsed = read_gift(export("gift", tmp_path, *EVERY_QUIZ))
    assert [each["title"] for each in parsed if each["type"] == "Category"] == [
        f"mlsteps/{quiz.stem}" for quiz in EVERY_QUIZ
    ]
    assert [
        (
            words(question["stem"]["text"]),
            [
                (words(c["text"]["text"]), c["isCorrect"], words(c["feedback"]["text"]))
                for c in question["choices"]
            ],
        )
        for question in parsed
        if question["type"] == "MC"
    ] == in_the_bank()


def test_a_teachers_markup_stays_text(tmp_path):
    with ZipFile(export("qti", tmp_path, OWN)) as archive:
        document = ET.fromstring(archive.read(archive.namelist()[1]))
    stem = BeautifulSoup(document.findtext(".//{*}mattext"), "html.parser")
    assert stem.p.get_text() == "Is <b>a</b> = {b} ~ c # d :: e & 木?"


@pytest.mark.parametrize("form", ["gift", "qti"])
def test_a_rerun_is_safe_and_another_export_is_not_replaced(form, tmp_path, capsys):
    before = export(form, tmp_path, "pruning").read_bytes()
    assert main(["quiz", form, "rules", "--out", str(tmp_path)]) == 1
    assert "exists and differs" in capsys.readouterr().err
    assert export(form, tmp_path, "pruning").read_bytes() == before


def test_the_default_is_every_chapter_in_order(tmp_path, course, monkeypatch):
    monkeypatch.chdir(course.root)
    lines = export("GIFT", tmp_path).read_text("utf-8").splitlines()
    names = [line.split("/")[1] for line in lines if line.startswith("$CATEGORY")]
    chapters = [Path(name).name for name in course.chapter_numbers()]
    assert names[: len(chapters)] == chapters


@pytest.mark.parametrize(
    ("chapters", "cause"),
    [
        (["prunning"], "'prunning'"),
        (["absent.toml"], "absent.toml"),
        (["rules", "rules.toml"], "same name"),
    ],
)
def test_a_refusal_names_its_cause(chapters, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rules.toml").write_bytes(OWN.read_bytes())
    assert main(["quiz", "gift", *chapters]) == 1
    assert cause in capsys.readouterr().err


def quiz_of(folder, ask, options):
    tables = [
        f"[[question.option]]\ntext = '{text}'\nwhy = '3.'"
        + "\ncorrect = true" * (i == 0)
        for i, text in enumerate(options)
    ]
    lines = ["format = 1", "[[question]]", f"ask = {ask}", *tables]
    (folder / "own.toml").write_text("\n".join(lines))
    return folder / "own.toml"


def test_an_option_that_looks_like_markdown_is_exported_as_typed(tmp_path):
    options = ["> 0.5", "+", "-", "0.", "# of rows", "2*3 + 4**(5)", "$5-$10"]
    quiz = quiz_of(tmp_path, "'Which *k*th is it?'", options)
    with ZipFile(export("qti", tmp_path / "qti", quiz)) as package:
        root = ET.fromstring(package.read(package.namelist()[-1]))
    pages = [e.text for e in root.iter() if e.tag.endswith("mattext")]
    texts = [BeautifulSoup(page, "html.parser").text.strip() for page in pages]
    assert texts[:9] == ["Which kth is it?", *options, "3."]
    gift = export("gift", tmp_path / "gift", quiz).read_text()
    assert "=<p>&gt; 0.5</p>#<p>3.</p>" in gift


@pytest.mark.parametrize("tex", [r"\theta", r"\frac12", r"a \neq b", r"\alpha"])
def test_tex_in_double_quotes_is_refused(tmp_path, tex):
    with pytest.raises(ValueError, match="single quotes"):
        read_questions(quiz_of(tmp_path, f'"What is ${tex}$?"', "ab"))


def test_signs_are_told_from_emphasis_and_from_math():
    html = render(r"**No.** Is *not* 2*3 + 4*5 a 3$\times$3?", MARKDOWN)
    page = BeautifulSoup(html, "html.parser")
    assert page.text.strip() == r"No. Is not 2*3 + 4*5 a 3\(\times\)3?"


def test_a_line_may_begin_like_a_command_of_tex(tmp_path):
    quiz = quiz_of(tmp_path, "'''They have\nequal priors.'''", "ab")
    assert read_questions(quiz)[0].ask == "They have\nequal priors."
