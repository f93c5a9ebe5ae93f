"""The corpus's repository, path and sections. No setting changes them."""

REPOSITORY = "career-corpus-memory"
PATH = "CareerCorpus/corpus.md"
FORMAT_PATHS = ("CareerCorpus/CareerCorpusFormat.md", "CareerCorpusFormat.md")  # the first counts
TITLE = "Career Corpus"

# The sections in the format's order, each with the headings that résumés give it.
RESUME_HEADINGS = {
    "Profile": (
        "summary", "professional summary", "career summary", "professional profile", "about",
        "about me", "objective", "career objective", "contact", "contact information",
        "contact details", "personal information", "personal details", "links",
    ),
    "Skills": (
        "technical skills", "core skills", "key skills", "skills and tools", "competencies",
        "core competencies", "technologies", "tech stack", "expertise", "areas of expertise",
    ),
    "Experience": (
        "work experience", "professional experience", "relevant experience", "work", "work history",
        "employment", "employment history", "career history",
    ),
    "Projects": (
        "personal projects", "selected projects", "side projects", "key projects", "open source",
        "portfolio",
    ),
    "Certifications": (
        "certificates", "licenses", "licences", "licenses and certifications",
        "licences and certifications", "certifications and licenses",
    ),
    "Education": ("academic background", "education and training", "degrees"),
    "Metadata": (),
}  # fmt: skip
SECTIONS = tuple(RESUME_HEADINGS)
# Of those, the ones that name only a part, which setting the whole section must not replace.
PART_HEADINGS = (
    "objective", "career objective", "contact", "contact information", "contact details",
    "personal information", "personal details", "links", "open source",
)  # fmt: skip
BASE_FIELD = "base_blob"  # in a draft or a kept mirror: the version that it was written against
