"""Templates and assets. Whatever a template prints is escaped, and cleared of control characters."""

from functools import cache, partial
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from jinja2.utils import htmlsafe_json_dumps

from arena.site.slugs import slug
from arena.text import counted, in_units, ordinal, printable, short_names

POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'self'"
"""The Content Security Policy: only the site's own scripts run, and nothing is loaded from elsewhere."""


def _finalize(value: Any) -> Any:
    return printable(value) if type(value) is str else value


as_script_data = partial(htmlsafe_json_dumps, ensure_ascii=False, separators=(",", ":"))
_ENVIRONMENT = Environment(
    loader=PackageLoader("arena.site"),
    autoescape=True,
    finalize=_finalize,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_ENVIRONMENT.globals.update(policy=POLICY, counted=counted, in_units=in_units, short_names=short_names)
_ENVIRONMENT.filters.update(slug=slug, grouped="{:,}".format, ordinal=ordinal, script_data=as_script_data)


def render(template: str, path: str, **context: Any) -> bytes:
    """Links are relative, so the page must know its own `path` within the site."""
    return _ENVIRONMENT.get_template(template).render(root="../" * path.count("/"), path=path, **context).encode()


@cache
def assets() -> dict[str, bytes]:
    """The contents of the static files, by path within the site."""
    folder = files("arena.site") / "assets"
    return {f"assets/{file.name}": file.read_bytes() for file in sorted(folder.iterdir(), key=lambda one: one.name)}
