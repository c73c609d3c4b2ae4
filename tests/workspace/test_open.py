"""`grade open`, with a real server and Chromium. The tests share one workspace."""

import io
import shutil
import subprocess
import urllib.error
import urllib.request
import zipfile

import pytest
from playwright.sync_api import expect

from grader.authoring.generate import regenerate
from grader.course import load_course
from grader.errors import InputError
from grader.questions import answers_in, load_questions, model_answers
from grader.workbench.files import WorkspaceFiles
from grader.workbench.pages import topic_page
from grader.workspace import initialise, open_workspace
from tests.commands import GRADE
from tests.conftest import SAMPLE_COURSE
from tests.workspace.kit import (
    EXPLANATION,
    PICTURE,
    QUESTIONS,
    answer,
    run,
    solve_notebook,
    write_body,
)
from tests.workspace.pages import enter, opened, tab

TYPE_FOR_EVER = """box => void setInterval(() => {
  box.value += "a";
  box.dispatchEvent(new Event("input", { bubbles: true }));
}, 20)"""
MORE_QUESTIONS = """
[[questions]]
id = "doubled"
type = "number"
title = "Doubling"
prompt = "What is twice <<a>>?"
practice = true
parameters = { a = [3, 4] }
answer = "2 a"
hints = ["Add it to itself.", "Or multiply."]
explanation = "Twice is two times."

[[questions]]
id = "proof"
type = "order"
title = "A proof"
prompt = "Order the steps."
steps = [{ text = "First." }, { text = "Second." }, { text = "Third." }]
explanation = "One after another."

[[questions]]
id = "identity"
type = "matrix"
title = "Half the identity"
prompt = "Write it."
answer = [[0.5, 0], [0, 0.5]]
explanation = "Halve the diagonal."

[[questions]]
id = "why"
type = "written"
title = "Why"
prompt = "Explain."
explanation = "Because of the model answer."
rubric = [{ id = "sound", points = 1, text = "Gives the rubric's reason." }]
"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("open")
    shutil.copytree(SAMPLE_COURSE, folder / "course")
    topic = load_course(folder / "course").topic("moments")
    topic.questions.write_text(QUESTIONS + MORE_QUESTIONS)
    topic.lesson.write_text(f"{topic.lesson.read_text()}\n![A dot](dot.svg) [Credit](CREDIT.md)\n")
    (topic.exercise / "CREDIT.md").write_text("The data are <b>synthetic</b>.")
    (topic.exercise / "dot.svg").write_bytes(PICTURE)
    regenerate(topic)
    root = initialise(folder / "work", folder / "course", (), None).workspace.root
    with opened(GRADE, root) as link:
        yield topic, root / "moments", link.replace("/?", "/topics/moments?")


@pytest.fixture
def sheet(served):
    topic, folder, _ = served
    shutil.copy(topic.stub, folder)
    return folder / shutil.copy(topic.worksheet, folder)


@pytest.fixture
def saved(served, sheet):
    return lambda: answers_in(load_questions(served[0]), sheet.read_text(encoding="utf-8"))


@pytest.fixture
def page(browser, served, sheet):
    with tab(browser, served[2]) as page:
        yield page


def test_an_answer_is_typeset_as_it_is_read_and_no_key_is_shown(page, saved):
    card = page.locator("#q-expand")
    typed = "Multiplying out gives the following.\n= (x - m)(x - m)\n= x^2 - 2 x m + (m <b>"
    enter(card, typed)
    expect(card.locator(".prose")).to_have_text("Multiplying out gives the following.")
    expect(card.locator(".lines > [data-line='2'] math")).to_be_visible()
    expect(card.locator(".lines > .bad")).to_have_attribute("data-line", "3")
    expect(card.locator("[data-part=status]")).to_have_text("Unreadable")
    assert saved()["expand"] == typed and not card.locator(".reading b").count()

    number = page.locator("#q-mean_of_two")
    enter(number, "1 + * 2")
    expect(number.locator("mark")).to_have_text("*")
    enter(number, "-1")
    expect(number.locator("[data-part=status]")).to_have_text("Read")
    for secret in (EXPLANATION, "model answer", "rubric's reason"):
        assert secret not in page.content()


def test_practice_is_marked_with_hints_and_other_numbers(page, saved):
    card = page.locator("#q-doubled")
    own = 3 if "twice 3" in card.inner_text() else 4
    enter(card, "1")
    expect(card.locator("[data-part=status]")).to_have_text("Not right")
    card.get_by_text("Show a hint").click()
    expect(card.get_by_text("Add it to itself.")).to_be_visible()
    expect(card.get_by_text("Or multiply.")).to_be_hidden()
    enter(card, str(2 * own))
    expect(card.locator("[data-part=status]")).to_have_text("Right")

    card.get_by_text("Try other numbers").click()
    other = page.locator("#scratch-doubled")
    expect(other).to_contain_text(f"twice {7 - own}")
    page.keyboard.type(str(2 * (7 - own)))
    expect(other.locator("[data-part=status]")).to_have_text("Right")
    other.get_by_text("Back to my numbers").click()
    expect(card.locator("textarea")).to_have_value(str(2 * own))
    assert saved()["doubled"] == str(2 * own)


def test_steps_and_a_grid_are_filled_by_keyboard_and_survive_a_reload(page, served, saved):
    right = model_answers(load_questions(served[0]))["proof"]
    first, second, third = right.split(", ")
    card = page.locator("#q-proof")
    for label in (second, third):
        card.get_by_label(f"Add step {label}").press("Enter")
    expect(card.locator("[data-saved]")).to_have_text("Saved")
    page.reload()
    expect(card.locator(".argument > li")).to_have_count(2)
    card.get_by_label(f"Add step {first}").press("Enter")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("ArrowUp")
    grid = page.locator("#q-identity")
    grid.get_by_label("Row 1, column 1").focus()
    page.keyboard.type("1/2")
    expect(grid.locator("[data-saved]")).to_have_text("Saved")
    assert saved()["identity"] == "[1/2]"
    for entry in ("0", "0", "max(0, 0.5)"):
        page.keyboard.press("Tab")
        page.keyboard.type(entry)
    expect(grid.locator("[data-saved]")).to_have_text("Saved")
    assert (saved()["proof"], saved()["identity"]) == (right, "[[1/2, 0], [0, max(0, 0.5)]]")
    page.reload()
    expect(grid.get_by_label("Row 2, column 2")).to_have_value("max(0, 0.5)")
    expect(card.locator(".argument p")).to_have_text(["First.", "Second.", "Third."])


def test_an_editor_and_the_page_never_overwrite_each_other(page, sheet, saved):
    number, steps = page.locator("#q-mean_of_two"), page.locator("#q-expand")
    sheet.write_text(sheet.read_text().replace("Variant:", "A note of mine.\n\nVariant:"))
    answer(sheet, never_negative="yes")
    expect(page.locator("#q-never_negative input[value=true]")).to_be_checked()
    editors_copy = sheet.read_text()
    enter(number, "7")
    assert "A note of mine." in sheet.read_text() and saved()["never_negative"] == "yes"

    # The editor saves a copy that is older than the page's answer.
    draft = sheet.with_name(".draft")
    draft.write_text(editors_copy)
    answer(draft, expand="= x")
    draft.replace(sheet)
    expect(steps.locator("textarea")).to_have_value("= x")
    enter(page.locator("#q-doubled"), "5")
    assert (saved()["mean_of_two"], saved()["expand"]) == ("7", "= x")

    # Both change one answer.
    page.route(
        "**/mean_of_two/answer", lambda r: (answer(sheet, mean_of_two="9"), r.continue_()), times=1
    )
    page.route("**/state", lambda route: route.abort())
    number.locator("textarea").fill("8")
    expect(number.locator("[data-clash] samp")).to_have_text("9")
    assert saved()["mean_of_two"] == "9" and number.locator("textarea").input_value() == "8"
    with page.expect_response("**/mean_of_two/answer"):
        number.get_by_text("Keep this page's").click()
    assert saved()["mean_of_two"] == "8"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_worksheet_from_another_editor_keeps_its_answers(served, sheet, saved, encoding):
    answer(sheet, why="Café à côté, naïve.")
    sheet.write_text(sheet.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    files = WorkspaceFiles(open_workspace(sheet.parent, None))
    assert files.save_answer(served[0], "expand", "= x²", "") == "= x²"
    assert (saved()["why"], saved()["expand"]) == ("Café à côté, naïve.", "= x²")


def test_answers_kept_in_a_notebook_get_no_rival(course, work):
    run("init", ".", "--notebook")
    topic = course.topic("moments")
    solve_notebook(work / "moments/moments.ipynb", topic)
    files = WorkspaceFiles(open_workspace(work, None))
    assert files.worksheet(topic).answers["never_negative"] == "true"
    with pytest.raises(InputError, match="in a notebook"):
        files.save_answer(topic, "mean_of_two", "1", "")
    assert "Your code is in a notebook" in topic_page(files, topic)
    assert "Your code is in a notebook" not in topic_page(files, course.topic("words"))


def test_code_saved_a_moment_ago_is_not_said_to_be_elsewhere(course, work):
    topic = course.topic("moments")
    files = WorkspaceFiles(open_workspace(work, None))
    files.work(topic)
    shutil.copy(topic.reference, work / "moments/moments.py")
    assert "Your code is in a notebook" not in topic_page(files, topic)


def test_typing_that_never_pauses_is_saved_as_it_goes(page, saved):
    box = page.locator("#q-why textarea")
    box.focus()
    box.evaluate(TYPE_FOR_EVER)
    expect(page.locator("#q-why [data-saved]")).to_have_text("Saving…")
    page.wait_for_event("response", lambda reply: reply.url.endswith("/why/answer"))
    assert saved()["why"].startswith("aaa")


def test_a_reload_keeps_the_last_keystrokes(page):
    page.on("dialog", lambda dialog: dialog.accept())
    page.locator("#q-why textarea").press_sequentially("Because.")
    page.reload()
    expect(page.locator("#q-why textarea")).to_have_value("Because.")


def test_a_topic_asks_for_the_id_and_the_guide_stays_beside_the_answers(page):
    expect(page.locator("#questions").get_by_label("Your id")).to_be_visible()
    page.set_viewport_size({"width": 1280, "height": 900})
    page.get_by_role("button", name="Notation").click()
    page.locator("#q-expand textarea").click()
    expect(page.locator("#notation")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#notation")).to_be_hidden()


def test_an_answer_cannot_write_into_another_box(page, saved):
    card = page.locator("#q-expand")
    card.locator("textarea").fill("= x\n```\n```answer doubled\n6")
    expect(card.locator("[data-saved]")).to_contain_text("Not saved")
    assert not any(saved().values())
    enter(card, "= x")


def test_saving_the_code_reruns_its_checks(page, sheet):
    expect(page.locator(".functions li").first).to_contain_text("Not started")
    write_body(sheet.with_suffix(".py"), "return X.mean(0)")
    expect(page.locator(".functions li").first).to_contain_text("Passed")
    assert f"{page.locator('#code .progress').inner_text()}\n" in run(
        "check", sheet.parent, expect=1
    )


def test_the_hand_in_lists_what_lacks_and_holds_the_pictures(page, sheet):
    card = page.locator("#q-why")
    enter(card, "As $x^2 \\ge 0$ <script>alert(1)</script>")
    card.locator("[type=file]").set_input_files(
        {"name": "a.exe", "mimeType": "x/y", "buffer": b"x"}
    )
    expect(card.locator("[data-saved]")).to_contain_text("Attach a picture or a PDF")
    photo = {"name": "../My photo.SVG", "mimeType": "image/svg+xml", "buffer": PICTURE}
    card.locator("[type=file]").set_input_files(photo)
    expect(card.locator(".written img")).to_have_js_property("naturalWidth", 20)
    expect(card.locator(".written")).to_contain_text("<script>")
    page.locator("#q-mean_of_two textarea").fill("1 +")  # Leaving at once must not lose it.
    page.get_by_role("link", name="Hand in", exact=True).click()
    listed = page.locator(".review li")
    expect(listed.filter(has_text="Question 1")).to_contain_text("Unreadable")
    expect(listed.filter(has_text="Question 2")).to_contain_text("Blank")
    expect(listed.filter(has_text="not written")).to_be_visible()
    page.get_by_text("Build the hand-in").click()
    expect(page.locator(".packed")).to_contain_text("with 1 topic.")
    content = page.request.get(page.url + "/zip").body()
    assert zipfile.ZipFile(io.BytesIO(content)).read("moments/moments-why-1.svg") == PICTURE


def test_it_fits_a_phone_and_has_the_lessons_picture_and_the_guide(page):
    page.set_viewport_size({"width": 340, "height": 700})
    enter(page.locator("#q-expand"), "= " + " + ".join(["x m"] * 30))
    expect(page.locator("#q-expand math")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    expect(page.get_by_alt_text("A dot")).to_have_js_property("naturalWidth", 20)
    page.get_by_role("button", name="Notation").click()
    expect(page.locator("#notation table").first).to_be_visible()


def test_a_lesson_links_to_the_files_that_came_with_it_and_no_others(page):
    page.get_by_role("link", name="Credit").click()
    expect(page.locator("body")).to_have_text("The data are <b>synthetic</b>.")
    assert page.goto(page.url.replace("CREDIT.md", "questions.json")).status == 404


def test_a_sentences_formulas_wrap_on_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 800})
    card = page.locator("#q-expand")
    enter(card, "We have $(x-m)^2 = (x-m)(x-m)$, so $(x-m)^2 = x^2 - 2xm + m^2$.\n$$\n$$")
    expect(card.locator(".lines math")).to_have_count(2)
    expect(card.locator(".lines > li")).to_have_count(1)
    assert card.locator(".lines .display").evaluate("e => e.scrollWidth <= e.clientWidth")


def test_requests_need_the_token_and_reach_no_other_file(served):
    address, token = served[2].split("?")

    def status(url, data=None, **headers):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            return direct.open(urllib.request.Request(url, data, headers)).status
        except urllib.error.HTTPError as error:
            return error.code

    assert status(f"{address}/files/dot.svg?{token}") == 200
    assert status(address) == status(f"{address}?{token}", Host="course.example") == 403
    for name in ("moments.py", "..%2F..%2Fcourse%2Fexercises%2Fmoments%2Fdot.svg"):
        assert status(f"{address}/files/{name}?{token}") == 404
    graded, attempt = f"{address}/questions/mean_of_two", b'{"text": "51", "variant": 0}'
    assert status(f"{graded}/reading?{token}", attempt) == 200
    assert status(f"{graded}/verdict?{token}", attempt) == 404
    assert status(f"{graded}/reading?{token}", attempt.replace(b"0", b"-1")) == 404
    assert status(f"{graded}/answer?{token}", b"{") == 400


def test_a_folder_that_is_no_workspace_is_refused(tmp_path):
    assert "grade init" in run("open", tmp_path, "--no-browser", expect=2)


def test_a_watched_page_refreshes_and_keeps_every_topic(browser, work):
    write_body(work / "moments/moments.py", "return -1")
    command = [*GRADE, "check", "--watch", "--html"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as watcher:
        try:
            address = next(line for line in watcher.stdout if line.startswith("Page:")).split()[1]
            page = browser.new_page()
            page.goto(address)
            expect(page.locator(".score")).to_contain_text("not counted here: Counting words")
            write_body(work / "words/words.py", "return 3")
            expect(page.locator(".counts")).to_have_text("1/3 checks 0/3 answered 1 to fix")
            expect(page.locator(".topic")).to_have_count(2)
            assert "%" not in page.locator(".score").inner_text()
            page.close()
        finally:
            watcher.terminate()
