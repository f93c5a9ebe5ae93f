"""English words so usual in any talk that sharing one says little, however rare it is in a store.

Words that name the things of software, such as `test`, `build` or `branch`, are not among them.
"""

_EVERYDAY = frozenset(
    """able above accept across act actual actually add afternoon against ago agree ahead allow
    almost alone along already alright although always amazing among another answer anybody anyone
    anything anyway apart appear approach area around ask available away awesome back bad based
    basically become begin behind believe below besides best better big bit both bottom break brief
    bring bye call came cannot care careful carry case cause certain chance change check cheers
    choice choose clear close come common complete consider continue cool correct couple course
    cover create current day deal decide detail did didn different difficult directly doesn done
    doubt down early easy eight either else end enough entire even evening ever every everyone
    everything exact example excellent except expect explain extra fact fair far fast favourite feel
    few fifth figure final find fine finish first five fix follow forget forward four fourth free
    friend front full fun further gave general get give glad go going gone good got great guess half
    hand handle happen happy hard haven hear hello help hey hi high hm hmm hold home hope hour
    however huge idea important include indeed inside instead interesting isn issue keep kind knew
    know large last late later lead learn least leave left less let life like likely little live
    long look lost lot love low made main make man matter may maybe mean meant mention middle mind
    mine minute miss mistake moment month morning move must myself name near necessary need neither
    never new next nice night nine nobody none nope normal nothing notice now number obvious off
    often oh ok okay old one ones onto oops open otherwise out outside part particular past people
    per perfect perhaps person pick piece place plan play please point possible prefer present
    pretty previous probably problem proceed proper put question quick quite rather read ready real
    really reason recent remember repeat rest result right run said saw say second see seem seen
    sense set seven several short shouldn show side similar simple since single six slow small
    somebody someone something sometimes somewhere soon sorry sort sound speak special start stay
    step still stop story stuff suggest summarise summarize summary suppose sure take talk tell ten
    thank thanks thing think third though thought three thus till time today together told tomorrow
    tonight took top toward tried true try turn twice two under understand unless until up upon us
    use useful usual via wait want wasn watch way week welcome well went whatever whenever whether
    whole wish within without won wonder word work world worry worse worth wouldn wow write wrong
    yeah year yep yes yesterday yet young yours yourself""".split()  # noqa: SIM905
)
_ENDINGS = ("s", "es", "d", "ed", "ing", "ly", "er")


def is_everyday(word: str) -> bool:
    if word in _EVERYDAY or not word.endswith(_ENDINGS):
        return word in _EVERYDAY
    stems = [word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending)]
    doubled = [stem[:-1] for stem in stems if stem[-1:] == stem[-2:-1]]
    silent_e = [word[:-3] + "e"] if word.endswith("ing") else []
    return not _EVERYDAY.isdisjoint([*stems, *doubled, *silent_e])
