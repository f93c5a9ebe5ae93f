from passdown.store.answers import Doubt, Label, Standing


def test_a_doubt_is_found_wherever_it_stands():
    doubt = Label("stale", "a.py changed", Doubt.STALE)
    standing = Standing((Label("pinned", quiet=True), doubt, Label("pending", "would edit x")))
    assert standing.gravest == doubt and standing.words == ["pinned", "stale", "pending"]
    assert standing.text == [
        "pinned",
        "stale",
        "needs a look: a.py changed",
        "pending",
        "would edit x",
    ]
    assert [label.word for label in standing.told] == ["stale", "pending"]


def test_a_bare_word_casts_doubt_only_if_it_is_stale():
    assert Standing((Label.of("stale"),)).doubt is Doubt.STALE
    assert not Standing((Label.of("open"),)).doubt and not Standing().doubt
