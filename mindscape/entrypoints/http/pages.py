"""The built web pages."""

from pathlib import Path

from litestar import Response, Router, get
from litestar.datastructures import CacheControlHeader
from litestar.static_files import create_static_files_router

_STATIC = Path(__file__).parents[2] / "static"

_POLICY = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'"
_EDITOR_POLICY = (
    f"{_POLICY}; style-src 'self' 'unsafe-inline'; font-src 'self' data:; worker-src 'self' blob:"
)


def _page(name: str, policy: str) -> Response[str]:
    try:
        html = (_STATIC / name).read_text(encoding="utf-8")
    except FileNotFoundError:
        return Response(
            "The pages are not built. `make run` builds them.\n", status_code=503, media_type="text/plain"
        )
    headers = {
        "Content-Security-Policy": policy,
        "Cache-Control": "no-cache",
        "Referrer-Policy": "no-referrer",
    }
    return Response(html, media_type="text/html", headers=headers)


@get("/", sync_to_thread=True)
def mindscape_page() -> Response[str]:
    return _page("index.html", _POLICY)


@get("/playground", sync_to_thread=True)
def playground_page() -> Response[str]:
    return _page("playground.html", _EDITOR_POLICY)


def pages() -> Router:
    # An asset's name holds a hash of its content.
    forever = CacheControlHeader(max_age=365 * 24 * 3600, immutable=True)
    assets = create_static_files_router("/assets", [_STATIC / "assets"], cache_control=forever)
    return Router("/", route_handlers=[mindscape_page, playground_page, assets])
