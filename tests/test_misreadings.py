"""Every use of a file shows the warnings that it is probably misread."""

import warnings

import pytest

import lexgen
from lexgen.library import loading
from lexgen.storage.sources import bundled

FILES = {
    "long.lexgen": ("A = /[\\u104A0-\\u104A9]/", "long-escape"),
    "range.lexgen": ('A = "a"-"z"', "useless-subtraction"),
    "typo.csv": ("state,a\n*start,strat", "undeclared-state"),
}


@pytest.mark.parametrize("name", FILES)
def test_commands(cli, tmp_path, name):
    text, code = FILES[name]
    (tmp_path / name).write_text(text)
    calls = [["validate", name, "a"], ["diff", name, name], ["draw", name]]
    calls += [["tokenize", name], ["sample", name]] if name.endswith("lexgen") else []
    for call in calls * 2:  # The second time, the module is known.
        assert f"warning[{code}]" in cli(*call).stderr, call


@pytest.mark.parametrize("name", FILES)
def test_load_names_the_file_and_its_caller(tmp_path, name):
    text, code = FILES[name]
    for folder in ("one", "one", "two"):
        path = tmp_path / folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        loading._LOADED.clear()
        with pytest.warns(lexgen.SpecWarning, match=code) as caught:
            lexgen.load(path)
        assert [(w.filename, str(w.message).startswith(f"{path}:")) for w in caught] == [
            (__file__, True)
        ]


def test_the_other_functions(tmp_path):
    (tmp_path / "typo.csv").write_text(FILES["typo.csv"][0])
    with pytest.warns(lexgen.SpecWarning, match="did you mean start"):
        lexgen.machines.read(tmp_path / "typo.csv")
    for function in (lexgen.compile, lexgen.generate, lexgen.draw):
        with pytest.warns(lexgen.SpecWarning, match="long-escape"):
            function(FILES["long.lexgen"][0])


def test_other_warnings_and_the_bundled_files_are_silent(tmp_path):
    (tmp_path / "spare.csv").write_text("state,a\np,p\nq,p")
    with warnings.catch_warnings(action="error"):
        modules = [lexgen.load(name) for name in (*bundled(), tmp_path / "spare.csv")]
        modules.append(lexgen.compile('A = "a"\nB = "a"'))
    assert all("\n" not in repr(module) and len(repr(module)) < 80 for module in modules)
