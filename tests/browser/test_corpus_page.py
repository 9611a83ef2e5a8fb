from dashboard import chart, click, go, points, settle
from playwright.sync_api import expect

SURVEY = (
    "when,group,answer\n"
    "01/02/2024,north,apple apple apple pear ![x](http://127.0.0.1:1/x.png) <i>plum</i>\n"
    "03/02/2024,south,\n"
    "05/02/2024,north,apple pear **fig**\n"
    "06/02/2024,south,of the and\n"
)


def upload(page, **files):
    chosen = [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()]
    page.locator("input[type=file]").first.set_input_files(chosen)


def answer(page):
    return page.locator(".kt-answer")


def expect_vocabulary(page, size):
    expect(page.get_by_test_id("stMetricValue").nth(1)).to_have_text(str(size))
    expect(page.get_by_test_id("stSidebar")).to_contain_text(f"documents{size} distinct words")
    settle(page)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def test_a_table_is_read_shown_and_cleaned(page):
    expect(answer(page)).to_contain_text("300 documents")
    upload(page, **{"survey.csv": SURVEY})
    expect(answer(page)).to_have_text("survey: 2 documents from 4 rows. Left out: 2 rows, listed below.")
    expect_vocabulary(page, 4)
    expect(page.get_by_text("<i>plum</i>")).to_be_visible()
    expect(page.get_by_text("apple apple apple pear plum", exact=True)).to_be_visible()
    expect(chart(page, "lengths").locator(".bars")).to_be_visible()
    assert points(page, "lengths") == 5

    expect(page.locator(".kt-note")).to_contain_text("day or the month")
    choose(page, "01/02/2024 means", "1 February")
    expect(page.locator(".kt-note")).to_have_count(0)

    words = page.get_by_test_id("stDataFrame").first
    words.scroll_into_view_if_needed()
    for row, left in ((0, 3), (1, 2), (0, 3)):  # tick apple, tick pear, untick apple
        words.hover(position={"x": 30, "y": 53 + 35 * row})
        page.wait_for_timeout(500)  # the table is a canvas, which must first draw the box under the pointer
        words.click(position={"x": 30, "y": 53 + 35 * row}, delay=100)
        expect_vocabulary(page, left)
    page.get_by_text("Cleaning", exact=True).click()
    expect(page.get_by_role("textbox", name="Your stop words")).to_have_value("pear")

    fewest = page.get_by_role("spinbutton", name="Fewest documents per word")
    fewest.fill("9")
    fewest.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("No word is in 9 documents")
    expect(fewest).to_have_value("")
    go(page, "Choose K")
    go(page, "Corpus")
    expect_vocabulary(page, 3)


def test_a_bad_file_keeps_the_corpus_and_counts_wait_for_their_vocabulary(page):
    upload(page, **{"**wrong**.xlsx": SURVEY})
    expect(page.get_by_role("alert")).to_contain_text("**wrong**.xlsx: it is named .xlsx but is not a spreadsheet")
    expect(answer(page)).to_contain_text("300 documents")
    settle(page)
    upload(page, **{"docword.tiny.txt": "2\n3\n2\n1 1 4\n2 3 1\n"})
    expect(page.get_by_role("alert")).to_contain_text("Add its vocabulary")
    settle(page)
    upload(page, **{"vocab.tiny.txt": "apple\npear\nplum\n"})
    expect(answer(page)).to_contain_text("tiny: 2 documents")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_folder_pasted_text_and_the_sample(page, tmp_path):
    for name in ("fruit/a.txt", "fruit/b.txt", "rail/a.txt"):
        (tmp_path / "news" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "news" / name).write_text("red apples\nlate trains")
    page.get_by_role("tab", name="Folder").click()
    page.locator("input[webkitdirectory]").set_input_files(tmp_path / "news")
    expect(answer(page)).to_contain_text("news: 3 documents")
    expect(page.get_by_text("file: fruit/a.txt · label: fruit")).to_be_visible()
    page.get_by_role("tab", name="Reading options").click()
    choose(page, "a document is each", "line")
    expect(answer(page)).to_contain_text("news: 6 documents")

    page.get_by_role("tab", name="Paste").click()
    page.get_by_role("textbox", name="A document per line").fill("Ripe apples fall from old trees. " * 200)
    click(page, "Read this text")
    expect(answer(page)).to_contain_text("Pasted text: 1 document")
    click(page, "Split into passages")
    expect(answer(page)).to_contain_text("6 passages from 1 row")

    page.get_by_role("tab", name="Samples").click()
    click(page, "Lee news articles")
    expect(answer(page)).to_contain_text("300 documents")
    click(page, "Next: choose K")
    expect(page.get_by_role("heading", name="Choose K")).to_be_visible()
