"""English words so usual that sharing one says little, however rare it is in a store."""

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being between
    both but by can could d did do does doing don during each for from had has have having he her
    here hers him his how i if in into is it its just ll m many me might more most much my no nor
    not of on once only or other our over own re s same shall she should so some such t than that
    the their theirs them then there these they this those through to too ve very was we were what
    when where which while who whom whose why will with would you your""".split()  # noqa: SIM905
)
# Of any talk.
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
# Of any software project: git's verbs, and the words in the commit subjects of each of ten
# unrelated repositories, less those that can name a part of one, such as `cache`.
_GENERIC = frozenset(
    """acceptance action addition additional amend arg argument attempt auto avoid base block
    branch broken bug build bump checkout chore clarified clarify clean cleanup code comment commit
    config consistency consistent contain context copied copies copy correction default
    define delete deletion depend dependencies dependency deprecate deprecation diff directories
    directory disable doc document documentation drop duplicate duplication empty enable entries
    entry error exist existence existent explicit fail feat file format function functional
    functionality generalize generate generation generic git helpful ignore implement
    implementation import improve improvement incorrect instruction integrate integration length
    line link list load log loop master match merge message method minor mode module multiple
    multiplication non note option optional order override parameter pass path pr prevent process
    pull push readme rebase refactor refer reference removal remove rename replace replacement repo
    require requirement resolve return revert root separate separation separator setup simplified
    simplify skip space specific specified specify split squash stash statement status string style
    suggestion support switch system test text trailing trigger tweak type typo unit unnecessary
    unused update upgrade util utilities utility utilize value variable version warn
    warnings""".split()  # noqa: SIM905
)
_ENDINGS = ("s", "es", "d", "ed", "ing", "ly", "er")


def is_everyday(word: str) -> bool:
    return not _EVERYDAY.isdisjoint(_bare(word))


def is_generic(word: str) -> bool:
    return not _GENERIC.isdisjoint(_bare(word))


def _bare(word: str) -> list[str]:
    """List the word, and what it may be without an ending."""
    if not word.endswith(_ENDINGS):
        return [word]
    stems = [word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending)]
    doubled = [stem[:-1] for stem in stems if stem[-1:] == stem[-2:-1]]
    silent_e = [word[:-3] + "e"] if word.endswith("ing") else []
    return [word, *stems, *doubled, *silent_e]
