"""When to speak: of subjects, and not of grammar or of the words of any project."""

import subprocess
import sys

import pytest

# Two facts, a prompt with other forms of the first one's words, and prompts of grammar alone.
LANGUAGES = {
    "German": (
        [
            "Die Rechnungen werden nicht an gesperrte Kunden geschickt.",
            "Das ist noch nicht im Plan.",
        ],
        "warum bekommt der Kunde keine Rechnung?",
        ["das ist noch nicht gut", "werden die nicht an uns gehen?"],
    ),
    "Spanish": (
        ["Las facturas anuladas se guardan para los auditores.", "No hay que tocar el horno."],
        "¿dónde está la factura que anulamos?",
        ["hay que hacerlo para los dos", "se ve que las hay"],
    ),
    "Russian": (
        ["Счета поставщиков хранятся в архиве.", "Это нельзя делать, если уже был выпуск."],
        "найди счёт поставщика",
        ["это уже было, если что", "спасибо, это всё"],
    ),
    "Finnish": (
        ["Laskut lähetetään asiakkaalle vain arkisin.", "Se ei ole vielä tuotannossa."],
        "miksi laskua ei tullut asiakkaalta",
        ["se ei ole vielä hyvä"],
    ),
    "Japanese": (
        ["在庫の同期は夜間だけにしてください。", "通知は再送されることがあります。"],
        "在庫を同期したい",
        ["もう一度やってください", "困ることがありますか"],
    ),
    "Chinese": (
        ["我们不要在周五同步库存。", "这个是因为我们的证书过期了。"],
        "库存同步失败",
        ["这个是我们的吗", "我们不要这样"],
    ),
    "Korean": (
        ["재고는 밤에만 동기화해 주세요.", "인증서는 매달 갱신해야 합니다."],
        "재고를 동기화하고 싶어",
        ["다시 해 주세요", "그렇게 해야 합니다"],
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", LANGUAGES)
def test_other_forms_match_and_grammar_does_not(memory, name):
    facts, subject, grammar = LANGUAGES[name]
    first, _ = (memory.remember(text).id for text in facts)
    assert [hit.id for hit in memory.recall(subject)] == [first]
    assert [prompt for prompt in grammar if memory.recall(prompt)] == []


def test_english_loads_no_other_language():
    code = """if True:
        import sys
        from passdown.services.search import languages, query
        query.terms_of("why is the café's kiosk so slow to boot?", 1, lambda match: 0)
        assert not languages._stop_words.cache_info().misses and "Stemmer" not in sys.modules
        query.terms_of("warum ist der Kiosk so langsam?", 1, lambda match: 0)
        assert "Stemmer" in sys.modules"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("facts", [1, 8, 60])
def test_a_subject_is_recalled_however_well_it_is_known(repo, facts):
    for n in range(facts + 40):
        text = f"The {'thumbnailer' if n < facts else 'mailer'} listens on port {8000 + n}."
        repo.write(f"docs/operator/facts/f{n}.md", f"---\ntype: fact\n---\n{text}\n")
    hits = repo.memory.recall("refactor the thumbnailer")
    assert hits and all("thumbnailer" in hit.title for hit in hits)


def test_a_word_of_any_project_is_no_subject(memory):
    tides = memory.remember("Tide tables are a variable behind the almanac; merge them by hour.")
    memory.remember("Couriers push parcels to the depot, and comment on any damage.")
    for prompt in ("rename this variable", "ok, push it", "delete those comments", "now merge"):
        assert memory.recall(prompt) == [], prompt
    assert [hit.id for hit in memory.recall("merge the tide tables")] == [tides.id]
