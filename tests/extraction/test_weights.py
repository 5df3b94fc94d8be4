import shutil

import numpy as np
import pytest

from scrapy_autoextract import extract_detail
from scrapy_autoextract.extraction.models import forest

MODELS = sorted({path.stem for path in forest.WEIGHTS.glob("*.npz")} - {"body_lexicon"})
PAGE = "<h1>More ferries</h1><p>The island ferry will run twice an hour from May, the harbour board said.</p>"


@pytest.mark.parametrize("name", MODELS)
def test_model_names_its_features(name):
    model = forest.load(name)
    names = model.names.tolist()

    assert model.feature.max() < len(set(names)) == len(names)
    with pytest.raises(ValueError, match="other features"):
        model.require([names[1], names[0], *names[2:]])


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("body_structure", "names"),
        ("body_second_pass", "names"),
        ("title", "names"),
        ("body_lexicon", "probe"),
    ],
)
def test_extraction_refuses_weights_for_other_features(name, key, tmp_path, monkeypatch):
    folder = shutil.copytree(forest.WEIGHTS, tmp_path / "weights")
    with np.load(folder / f"{name}.npz") as arrays:
        changed = dict(arrays) | {key: arrays[key][1:]}
    np.savez(folder / f"{name}.npz", **changed)
    monkeypatch.setattr(forest, "WEIGHTS", folder)
    monkeypatch.setattr(forest, "load", forest.load.__wrapped__)

    with pytest.raises(ValueError, match="python -m training"):
        extract_detail(PAGE)
