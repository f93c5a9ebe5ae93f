import os
import random
import shutil
import sys

import pytest

from passdown.store.index import scan, watch
from passdown.store.index.records import Place

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="inotify is Linux's")
PLACE = Place("", deep=True)


@pytest.fixture
def watcher(tmp_path):
    watcher = watch.Watcher()
    watcher._devices.add(tmp_path.stat().st_dev)
    return watcher


def same(watcher, folder):
    watched, scanned = watcher.list(str(folder), PLACE), scan.list_folder(str(folder), PLACE)
    return [sorted(part) for part in watched] == [sorted(part) for part in scanned]


def test_it_agrees_with_a_full_scan_after_any_change(watcher, tmp_path):
    folder, chance = tmp_path / "parent/facts", random.Random(1)
    folder.mkdir(parents=True)

    def replace_parent(first, _):
        folder.parent.rename(tmp_path / str(chance.random()))
        folder.mkdir(parents=True)
        first.touch()

    changes = [lambda first, _: first.write_text(str(chance.random()))] * 6 + [
        lambda first, _: first.unlink(),
        lambda first, _: os.utime(first, ns=(1, 1)),
        lambda first, _: os.truncate(first, 1),
        lambda first, _: first.mkdir(),
        lambda first, _: shutil.rmtree(first),
        lambda first, second: first.rename(second),
        lambda first, second: first.symlink_to(second),
        replace_parent,
    ]
    for _ in range(600):
        try:
            chance.choice(changes)(*(folder / f"{chance.randrange(6)}.md" for _ in range(2)))
        except OSError:
            continue
        assert same(watcher, folder)


@pytest.mark.slow
def test_only_what_changed_is_stated_and_a_flood_is_scanned(watcher, tmp_path, monkeypatch):
    assert same(watcher, tmp_path)
    for n in range(9000):  # more events than the kernel's queue holds
        (tmp_path / f"{n}.md").touch()
    assert same(watcher, tmp_path)
    (tmp_path / "new.md").touch()
    monkeypatch.setattr(watch, "list_folder", None)
    assert len(watcher.list(str(tmp_path), PLACE)[0]) == 9001
