"""A loopback GitHub with the behaviour that the emulator lacks, and faults on demand."""

import base64
import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

TOKEN = "token-for-the-loopback-server"
REPO = "/repos/octo/career-corpus-memory"
PATH = "CareerCorpus/corpus.md"
ROUTES = {
    "user": "GET /user",
    "repo": f"GET {REPO}",
    "create": "POST /user/repos",
    "ref": f"GET {REPO}/git/ref/heads/(.+)",
    "commit": f"GET {REPO}/git/commits/(\\w+)",
    "tree": f"GET {REPO}/git/trees/(\\w+)(\\?recursive=1)?",
    "blob": f"GET {REPO}/git/blobs/(\\w+)",
    "new_blob": f"POST {REPO}/git/blobs",
    "new_tree": f"POST {REPO}/git/trees",
    "new_commit": f"POST {REPO}/git/commits",
    "update": f"PATCH {REPO}/git/refs/heads/(.+)",
    "put": f"PUT {REPO}/contents/(.+)",
}
WORK_WHEN_EMPTY = ("user", "repo", "create", "put")


class Call(NamedTuple):
    name: str
    headers: dict
    body: dict


def answer(status, message="Trouble", **headers):
    """A fault. Each is a function of the call's true handler, and gives the reply or None."""
    spelled = {name.replace("_", "-"): str(value) for name, value in headers.items()}
    return lambda _: (status, {"message": message}, spelled)


def dropped(_):
    return None


def reply_lost(handle):
    handle()


def after(action):
    """Let something happen first, then handle the call."""

    def fault(handle):
        action()
        return handle()

    return fault


class FakeGitHub:
    def __init__(self):
        self.exists, self.private, self.branch, self.tip = False, True, "main", None
        self.raw_blobs, self.truncates = True, False
        self.objects, self.calls, self.faults = {}, [], {}
        self.lock, self.closing = threading.RLock(), threading.Event()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.github = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()

    def fail(self, name, *faults):
        """The next calls of this name meet these faults, in turn. None is no fault."""
        self.faults[name] = list(faults)

    def stall(self, _):
        self.closing.wait(30)

    @property
    def names(self):
        return [call.name for call in self.calls]

    @property
    def files(self):
        tree = self.objects[self.objects[self.tip]["tree"]["sha"]] if self.tip else {}
        return {path: self.objects[sha] for path, sha in tree.items()}

    @property
    def text(self):
        return self.files[PATH].decode()

    def push(self, files):
        """A commit from another device. None removes a file."""
        self.exists = True
        files = (self.files | files).items()
        tree = {p: self.store(d.encode() if isinstance(d, str) else d) for p, d in files if d}
        body = {"tree": self.store(tree), "parents": [self.tip] if self.tip else []}
        self.tip = self.on_new_commit(body)[1]["sha"]

    def store(self, value):
        is_blob = isinstance(value, bytes)
        data = f"blob {len(value)}\0".encode() + value if is_blob else repr(value).encode()
        sha = hashlib.sha1(data).hexdigest()
        self.objects[sha] = value
        return sha

    def respond(self, line, headers, body):
        name, match = next((n, m) for n, r in ROUTES.items() if (m := re.fullmatch(r, line)))
        self.calls.append(Call(name, headers, body))

        def handle():
            with self.lock:
                if headers.get("authorization") != f"Bearer {TOKEN}":
                    return 401, {"message": "Bad credentials"}
                if not self.exists and name not in ("user", "create"):
                    return 404, {"message": "Not Found"}
                if not self.tip and name not in WORK_WHEN_EMPTY:
                    return 409, {"message": "Git Repository is empty."}
                return getattr(self, f"on_{name}")(body, *match.groups())

        fault = self.faults[name].pop(0) if self.faults.get(name) else None
        return fault(handle) if fault else handle()

    def on_user(self, _):
        return 200, {"login": "octo"}

    def on_repo(self, _):
        return 200, {"default_branch": self.branch, "private": self.private}

    def on_create(self, body):
        if self.exists:
            return 422, {"message": "Repository creation failed."}
        self.exists, self.private = True, body.get("private", False)
        if body.get("auto_init"):
            self.push({"README.md": "# Hello\n"})
        return 201, {}

    def on_ref(self, _, branch):
        return (200, {"object": {"sha": self.tip}}) if branch == self.branch else (404, {})

    def on_commit(self, _, sha):
        return 200, self.objects[sha]

    def on_tree(self, _, sha, recursive):
        entries = self.entries(self.objects[sha], recursive)
        cut = bool(recursive and self.truncates)
        return 200, {"tree": [] if cut else entries, "truncated": cut}

    def entries(self, files, recursive, prefix=""):
        found = []
        for name in sorted({path.partition("/")[0] for path in files}):
            entry = {"path": prefix + name}
            if sha := files.get(name):
                size = len(self.objects[sha])
                found.append(entry | {"mode": "100644", "type": "blob", "sha": sha, "size": size})
                continue
            inner = {p.partition("/")[2]: s for p, s in files.items() if p.startswith(name + "/")}
            found.append(entry | {"mode": "040000", "type": "tree", "sha": self.store(inner)})
            found += self.entries(inner, True, f"{prefix}{name}/") if recursive else []
        return found

    def on_blob(self, _, sha):
        if sha not in self.objects:
            return 404, {"message": "Not Found"}
        content = base64.encodebytes(self.objects[sha]).decode()
        wrapped = {"sha": sha, "encoding": "base64", "content": content}
        return 200, self.objects[sha] if self.raw_blobs else wrapped

    def on_new_blob(self, body):
        return 201, {"sha": self.store(base64.b64decode(body["content"]))}

    def on_new_tree(self, body):
        base = self.objects[body["base_tree"]] if "base_tree" in body else {}
        return 201, {"sha": self.store(base | {e["path"]: e["sha"] for e in body["tree"]})}

    def on_new_commit(self, body):
        parents = [{"sha": sha} for sha in body["parents"]]
        commit = {"tree": {"sha": body["tree"]}, "parents": parents, "nth": len(self.calls)}
        return 201, {"sha": self.store(commit)}

    def on_update(self, body, branch):
        assert branch == self.branch
        if not body.get("force") and self.objects[body["sha"]]["parents"] != [{"sha": self.tip}]:
            return 422, {"message": "Update is not a fast forward"}
        self.tip = body["sha"]
        return 200, {"object": {"sha": self.tip}}

    def on_put(self, body, path):
        if path in self.files:
            return 422, {"message": "Invalid request."}
        self.push({path: base64.b64decode(body["content"])})
        return 201, {}


class Handler(BaseHTTPRequestHandler):
    def serve(self):
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        headers = {name.lower(): value for name, value in self.headers.items()}
        if reply := self.server.github.respond(f"{self.command} {self.path}", headers, body):
            status, content, more = (*reply, {})[:3]
            data = content if isinstance(content, bytes) else json.dumps(content).encode()
            self.send_response(status)
            for name, value in (more | {"content-length": str(len(data))}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    do_GET = do_POST = do_PATCH = do_PUT = serve  # noqa: N815

    def log_message(self, *_):
        pass
