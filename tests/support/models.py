"""A sentence model of a few hundred bytes, and a model hub on loopback that serves it."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from mindscape.application.memory.ports import ModelMissing

_COMMIT = "1" * 40
_FLOAT, _INT64 = 1, 7


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _message(*fields):
    """Protobuf, from pairs of a field's number and its value."""
    data = b""
    for number, value in fields:
        if isinstance(value, int):
            data += _varint(number << 3) + _varint(value)
        else:
            data += _varint(number << 3 | 2) + _varint(len(value)) + value
    return data


def write_model(folder, *synonyms):
    """It has one dimension for each group of words, and one for all other words."""
    words = [("?", -1), *((word, at) for at, group in enumerate(synonyms) for word in group.split())]
    table = np.eye(len(synonyms) + 1, dtype="<f4")[[at for _, at in words]]
    table[0] /= 100
    tokenizer = Tokenizer(models.WordLevel({word: id for id, (word, _) in enumerate(words)}, "?"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()

    def tensor(name, kind):
        return _message((1, name), (2, _message((1, _message((1, kind))))))

    graph = _message(
        (1, _message((1, b"table"), (1, b"input_ids"), (2, b"states"), (4, b"Gather"))),
        (2, b"words"),
        (5, _message(*((1, size) for size in table.shape), (2, _FLOAT), (8, b"table"), (9, table.tobytes()))),
        (11, tensor(b"input_ids", _INT64)),
        (12, tensor(b"states", _FLOAT)),
    )
    folder.mkdir(exist_ok=True)
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "model.onnx").write_bytes(_message((1, 8), (7, graph), (8, _message((2, 13)))))
    return folder


@contextmanager
def model_hub(folder):
    """Yields a value for HF_ENDPOINT. Every model there has the files of this folder."""
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    tree = [{"type": "file", "path": name, "size": len(data), "oid": _COMMIT} for name, data in files.items()]
    about = {"id": "own/model", "sha": _COMMIT, "siblings": [{"rfilename": name} for name in files]}

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            if self.path.startswith("/api/"):
                body = json.dumps(tree if "/tree/" in self.path else about).encode()
            else:
                body = files.get(self.path.split("/", 5)[-1], b"")
            self.send_response(200 if body else 404)
            self.send_header("X-Repo-Commit", _COMMIT)
            self.send_header(
                *(("ETag", hashlib.sha1(body).hexdigest()) if body else ("X-Error-Code", "EntryNotFound"))
            )
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class NoEmbedder:
    def get(self, patience=0):
        raise ModelMissing("There is none.", "Fetch one")

    def identity(self):
        return None


def write_speaker_model(folder):
    """It takes filterbank energies, and gives the greatest of each band."""
    shape = _message((1, _message((1, 1))), (1, _message((2, b"frames"))), (1, _message((1, 80))))
    over_time = _message((1, b"axes"), (8, 1), (20, 7))
    graph = _message(
        (1, _message((1, b"feats"), (2, b"embs"), (4, b"ReduceMax"), (5, over_time))),
        (2, b"voices"),
        (11, _message((1, b"feats"), (2, _message((1, _message((1, _FLOAT), (2, shape))))))),
        (12, _message((1, b"embs"), (2, _message((1, _message((1, _FLOAT))))))),
    )
    (folder / "model.onnx").write_bytes(_message((1, 8), (7, graph), (8, _message((2, 13)))))
    return folder
