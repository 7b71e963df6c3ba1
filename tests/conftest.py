import shutil

import pytest

from tests.projects import ROOT, SAMPLE, SHARED, Project


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return Project(folder)


@pytest.fixture
def sample(project):
    """A project whose library is the toy one, after a `dump`."""
    shutil.copytree(SAMPLE, project.folder / "data", ignore=shutil.ignore_patterns("dump"))
    shutil.move(project.folder / "data" / "toy.py", project.folder)
    project.run("dump", "data/corpus", "--function", "toy:roundtrip")
    return project


@pytest.fixture
def checkout(project):
    """A project that is a copy of the source, for doit to run in."""
    for name in ("pipeline", "data"):
        shutil.copytree(
            ROOT / name, project.folder / name, ignore=shutil.ignore_patterns("__pycache__")
        )
    shutil.copy(ROOT / "dodo.py", project.folder)
    return project


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """Unpacks a real corpus by name, and gives a project that has classified it."""
    root = tmp_path_factory.mktemp("corpora")

    def classified(name):
        archive = SHARED / "corpora" / f"{name}.tar.xz"
        if not archive.exists():
            pytest.skip("the real corpora are not beside this checkout")
        project = Project(root / name)
        if not project.folder.exists():
            shutil.unpack_archive(archive, root)
            verdicts = ["--verdicts", "verdicts.tsv"] if name.startswith("mx") else []
            project.run("classify", "dump", *verdicts)
        return project

    return classified
