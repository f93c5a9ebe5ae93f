"""Pages as a reader gets them."""

import http.client
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

from passdown.web.site import Site


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.html, self.tags, self._words = html, [], []
        self.feed(html)
        self.text = " ".join(" ".join(self._words).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self._words.append(data)

    def all(self, tag, css_class=None):
        found = (attributes for name, attributes in self.tags if name == tag)
        return [a for a in found if css_class in (None, *a.get("class", "").split())]

    def targets(self, path):
        """The site's own files that the page at this path refers to, from the site's root."""
        base = urljoin(f"/prefix/{path}", next((a["href"] for a in self.all("base")), ""))
        named = (a.get(k) for t, a in self.tags for k in ("href", "src", "action") if t != "base")
        parts = (urlsplit(urljoin(base, name)) for name in named if name)
        return {part.path.removeprefix("/prefix/") for part in parts if not part.scheme}


def drawn(memory, public=False):
    """Every file of the site, by its path."""
    return {path: draw() for path, draw in Site(memory, public).routes.items()}


def page_of(site, start):
    """The first page whose path starts so."""
    return Page(site[min((path for path in site if path.startswith(start)), key=len)])


def broken_links(site):
    pages = (path for path in site if path.endswith(".html"))
    return [(path, to) for path in pages for to in Page(site[path]).targets(path) - site.keys()]


def names(tab):
    """The titles of the rows that a browser's tab shows."""
    return tab.locator(".row .name:visible")


def ask(url, path, method="GET", body=None, **headers):
    """The path goes exactly as given, after that of the address."""
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)
    path = urlsplit(url).path.rstrip("/") + path
    connection.request(
        method, path, body, headers={k.replace("_", "-"): v for k, v in headers.items()}
    )
    reply = connection.getresponse()
    reply.text = reply.read().decode()
    connection.close()
    return reply


def origin(url):
    return f"http://{urlsplit(url).netloc}"
