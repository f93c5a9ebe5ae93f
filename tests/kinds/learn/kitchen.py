"""A small kitchen, and the moves that the tests make in it."""

from passdown.formats.document import Document
from tests.support import Repo

GLOBAL = "living_kitchen/global_memory"
INGREDIENTS = f"{GLOBAL}/global_ingredient_confidence.json"
SUBSTITUTIONS = f"{GLOBAL}/global_substitution_map.json"
RULES = f"{GLOBAL}/global_cultural_rules.md"
LOG = ".livingkitchen/stew/memory_log.md"
PASS = "compliance_pass: true"

_FILES = {
    INGREDIENTS: """{
  "metadata": {"last_global_update": "T0", "update_delta_range": [0.01, 0.05]},
  "ingredients": {
    "leek": {"name": "leek", "baseline_confidence": 0.70, "minutes": 10},
    "salt": {"name": "salt", "baseline_confidence": 0.98},
    "tofu": {"name": "tofu", "baseline_confidence": 0.80}
  }
}
""",
    SUBSTITUTIONS: """{
  "metadata": {"last_global_update": "T0"},
  "substitutions": [
    {"ingredient": "butter", "diet": "vegan", "substitute": "oil", "confidence": 0.60},
    {"ingredient": "egg", "diet": "vegan", "substitute": "flax", "confidence": 0.03}
  ]
}
""",
    f"{GLOBAL}/global_method_success_rates.json": """{
  "metadata": {"last_global_update": "T0"},
  "methods": [{"name": "braise", "success_rate": 0.88}]
}
""",
    f"{GLOBAL}/global_flavor_trends.json": """{
  "metadata": {"last_global_update": "T0"},
  "trending_axes": {"sweet": -0.97, "sour": 0}
}
""",
    f"{GLOBAL}/global_macro_bias.json": """{
  "metadata": {"last_global_update": "T0"},
  "bias_factors": {"lamb": {"fat": 23, "carbs": 0}}
}
""",
    RULES: """# Rules

timestamp: T0

## Cuisines

### Irish Stew
- Required:
  - Potatoes.
- Hard No:
  - No chile.

### Goulash
- Hard No:
  - No flour.

## Guidance
- Keep the strictest rule.
""",
    "recipes/stew/version_manifest.json": '{"baseline_version": "v3"}\n',
}


def move(id="leek", delta="0.03", table="ingredients", **more):
    return {"table": table, "id": id, "delta": delta, **more}


def rule(text, section="Irish Stew", **more):
    given = {"section": section, "under": "Hard No", "source": "Panel", "feedback": "Ugh."}
    return given | {"text": text} | more


class Kitchen(Repo):
    def stock(self):
        for path, text in _FILES.items():
            self.write(path, text)
        return self

    @property
    def learn(self):
        return self.memory.learn

    def propose(self, *adjustments, subject="stew", **more):
        return self.learn.propose({"subject": subject, "adjustments": adjustments, **more})

    def applied(self, *adjustments, **more):
        return self.learn.apply(self.propose(*adjustments, **more).id, report=PASS)

    def value(self, id="leek", table="ingredients"):
        return str(self.learn.scores(table, id).scores[0].value)

    def global_files(self):
        return {path: data for path, data in self.files().items() if path.startswith(GLOBAL)}

    def errors(self, **options):
        return [code for severity, code in self.problems(**options) if severity == "error"]

    def merged(self, path, base, ours, theirs, prefer=None):
        sides = (None if data is None else Document(path, data) for data in (base, ours, theirs))
        store = self.memory._store()
        return store.kind_of(path).merge(*sides, prefer, store)

    def resolve(self):
        self.memory.resolve()
        self.commit()
