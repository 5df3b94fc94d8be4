from datetime import UTC, datetime
from decimal import Decimal

import duckdb
import pandas
import pyarrow.parquet
import pytest

from scrapy_autoextract.outputs.parquet import ParquetFile, Spool
from tests.sites import FAST, news


def test_folder_of_runs_is_one_table_whatever_each_run_found(serve, run):
    site = serve(news(3))
    command = "crawl", site.url + "/news/", "--state", "s.db", *FAST, "-o"

    assert run.command(*command, "runs/1.parquet", "--fields", "title").status == 0
    assert run.command(*command, "runs/2.parquet").status == 0
    site.pages.update(news(5))
    assert run.command(*command, "runs/%(time)s.parquet", "--schema", "salary:decimal").status == 0

    assert len({pyarrow.parquet.read_schema(path) for path in (run.folder / "runs").iterdir()}) == 1
    assert len(pandas.read_parquet(run.folder / "runs")) == 5
    query = f"SELECT count(*), count(datetime), count(extra) FROM '{run.folder}/runs/*.parquet'"
    assert duckdb.sql(query).fetchall() == [(5, 2, 2)]


def test_appending_is_refused(serve, run):
    (run.folder / "items.parquet").write_bytes(b"PAR1")

    result = run.command("crawl", serve(news(1)).url + "/news/", "-o", "items.parquet")

    assert (result.status, "%(time)s" in result.log) == (2, True)


@pytest.mark.integration
def test_values_are_typed_and_one_that_does_not_fit_fails_alone(tmp_path):
    path = tmp_path / "items.parquet"
    output = ParquetFile(path, [("title", "headline")], Spool(), overwrite=False)
    fields = {"headline": "A", "datetime": "2024-07-05 08:00:00+08:00", "product": {"price": "24.50"}}
    output.write(fields | {"labels": {"Customer": "Acme"}, "mine": 1}, None)
    with pytest.raises(ValueError, match="high"):
        output.write({"confidence": "high"}, None)
    assert not path.exists()

    output.close()

    (row,) = pyarrow.parquet.read_table(path).to_pylist()
    assert (row["datetime"], row["datetime_text"]) == (datetime(2024, 7, 5, tzinfo=UTC), fields["datetime"])
    assert (row["headline"], row["product"]["price"]) == ("A", Decimal("24.5"))
    assert (row["labels"], row["other"]) == ([("Customer", "Acme")], '{"mine": 1}')
