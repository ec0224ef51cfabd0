"""A few names are all that shows a score sheet's encoding."""

import pytest

from rummylab import RummyError, read_scores

WESTERN = """Zoë Chloë Hélène Irène Eugène Anaïs Loïc Benoît François Lebœuf Jürgen Weiß José Begoña
Núñez Iñaki João Conceição Inês Søren Håkon Kjærsti Niccolò Þórður Sæþór Siân Seán O’Neil Miloš"""
OTHERS = {
    "cp1250": "Łukasz Michał Paweł Małgorzata Żaneta Bożena Staś Bąk Śliwa MICHAŁ Jiří Zdeněk Věra",
    "cp1251": "Иван Ольга Мария",
    "cp1253": "Νίκος Ελένη",
}
CASES = [(name, "cp1252") for name in WESTERN.split()]
CASES += [(name, page) for page, names in OTHERS.items() for name in names.split()]


@pytest.mark.parametrize(("name", "page"), CASES)
def test_a_name_reads_as_excel_saved_it(tmp_path, name, page):
    for encoding in (page, "utf-8", "utf-16"):
        (tmp_path / "a.csv").write_bytes(f"{name};Ben\r\n0;25\r\n31;0\r\n".encode(encoding))
        assert read_scores(tmp_path / "a.csv").player[0] == name


def test_a_stake_in_pounds_is_not_polish(tmp_path):
    (tmp_path / "a.csv").write_bytes("For £5 or 50p\nIrène,Ben,Stake £\n0,25,5".encode("cp1252"))
    assert read_scores(tmp_path / "a.csv").player[0] == "Irène"


def test_an_encoding_that_is_named_is_used_or_refused(tmp_path):
    (file := tmp_path / "a.csv").write_bytes("Ayşe,Ben\n0,25".encode("cp1254"))
    assert read_scores(file, encoding="cp1254").player[0] == "Ayşe"
    for encoding, message in ("utf-8", "not text in utf-8"), ("klingon", "must be a name"):
        with pytest.raises(RummyError, match=message):
            read_scores(file, encoding=encoding)
