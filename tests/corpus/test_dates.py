import pandas as pd
import pytest

from ktopics_core.corpus import Cleaning, read
from ktopics_core.errors import InputError

DAYS = pd.to_datetime(["2024-02-01 23:30", "2023-11-25 23:30", "1999-03-04 23:30"])


def dated(cells, name="date", **choices):
    return read(pd.DataFrame({"text": ["red apples"] * len(cells), name: cells}), Cleaning(**choices))


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M:%S-08:00", "%d/%m/%Y", "%m/%d/%Y",
        "%d.%m.%y", "%m/%d/%Y %I:%M %p", "%d %B %Y", "%b %d, %Y", "%d-%b-%y", "%a %b %d %H:%M:%S +0000 %Y",
        "%Y年%m月%d日", "%Y년 %m월 %d일",
    ],
)  # fmt: skip
def test_spellings_give_the_same_days(spelling):
    assert dated(DAYS.strftime(spelling)).dates().dt.date.tolist() == DAYS.date.tolist()


@pytest.mark.parametrize(
    "cells", [[45323, 45255, 36223], [1706830200, 1700955000, 920590200], DAYS.tz_localize("Asia/Tokyo")]
)
def test_spreadsheet_days_unix_seconds_and_real_dates(cells):
    assert dated(cells).dates().dt.date.tolist() == DAYS.date.tolist()


@pytest.mark.parametrize(
    "cells",
    [
        ["1. Februar 2024", "25. November 2023", "4. März 1999"],
        ["01. Feb 24", "25. Nov 23", "04. Mär 99"],
        ["jeudi 1er février 2024 à 23:30", "25 NOVEMBRE 2023", "4 mars 1999"],
        ["1 de fevereiro de 2024", "25 de nov. de 2023", "4 de março de 1999"],
        ["jue, 1 feb 2024", "sáb, 25 nov 2023", "4 de marzo de 1999"],
        ["1 февраля 2024 г.", "25 ноября 2023 г.", "4 марта 1999 г."],
        ["1 lutego 2024", "25 listopada 2023", "4 marca 1999"],
        ["2024. február 1.", "2023. november 25.", "1999. március 4."],
        ["1 फ़रवरी 2024", "25 नवंबर 2023", "4 मार्च 1999"],
    ],
)
def test_month_names_in_other_languages(cells):
    assert dated(cells).dates().dt.date.tolist() == DAYS.date.tolist()


def test_the_column_settles_a_month_name_that_languages_share():
    assert dated(["5. listopada 2023.", "4. ožujka 1999."]).dates().dt.month.tolist() == [10, 3]  # Croatian
    assert dated(["mar, 5 nov 2024", "mar, 5 mar 2024", "lun, 1 ene 2024"]).dates().dt.month.tolist() == [11, 3, 1]
    assert dated(["5 listopada 2023", "6 listopada 2023"]).dates() is None
    assert dated(["Rechnung März 2024", "Rechnung Mai 2024"], "title").dates() is None


def test_years_are_dates_but_counters_are_not():
    assert dated([1999, 2004, None], "Year").dates().dt.year.tolist()[:2] == [1999, 2004]
    assert dated([2001, 2002, 2003], "id").dates() is None


@pytest.mark.parametrize("cells", [["01/02/2024", "03/04/2024"], ["01/02/2024", "13/04/2024", "04/13/2024"]])
def test_day_and_month_are_never_guessed(cells):
    corpus = dated(cells)
    assert (corpus.dates(), corpus.ambiguous_date_columns) == (None, ["date"])
    assert "day or the month" in corpus.notes[0]
    with pytest.raises(InputError, match="01/02/2024"):
        dated(cells, date_column="date")
    assert dated(cells, day_first=True).dates()[0] == pd.Timestamp("2024-02-01")
    assert dated(cells, day_first=False).dates()[0] == pd.Timestamp("2024-01-02")


def test_an_impossible_month_is_missing_and_counted_rather_than_swapped():
    corpus = dated(["01/02/2024", "04/13/2024", "2024-13-04", "unknown"], date_column="date", day_first=True)
    assert corpus.dates().isna().tolist() == [False, True, True, True]
    assert corpus.notes == ["Documents with no readable date in 'date': 3."]


def test_choosing_other_dates_keeps_the_very_same_counts():
    corpus = dated(DAYS)
    undated = corpus.recleaned(Cleaning(date_column=""))
    assert undated.counts is corpus.counts and undated.dates() is None
