"""Settings: `settings.toml` in the library folder, overridden by `PLIEGO_*` variables."""

import codecs
import math
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, get_args
from urllib.parse import urlsplit

from platformdirs import user_data_path

from pliego._disk import whole_file
from pliego._errors import PliegoError

Role = Literal["chat", "search", "descriptions"]
ROLES: tuple[Role, ...] = get_args(Role)
BUILT_IN = "built-in"
PROVIDERS = {
    "openai-compatible": None,
    "openai": "https://api.openai.com/v1",
    "anthropic": "https://api.anthropic.com",
    "google": "https://generativelanguage.googleapis.com",
}
"""Each provider's own address."""

_FILE = "settings.toml"


@dataclass(frozen=True, slots=True)
class LanguageModel:
    provider: str
    model: str
    url: str | None = None
    key: str | None = field(default=None, repr=False)

    @property
    def address(self) -> str:
        return str(self.url or PROVIDERS[self.provider])

    @property
    def host(self) -> str:
        return str(urlsplit(self.address).hostname)

    @property
    def is_local(self) -> bool:
        return bool(re.fullmatch(r"localhost|::1|127(\.\d+){3}", self.host))


@dataclass(frozen=True, slots=True)
class Settings:
    embedding_model: str = "google/siglip2-base-patch16-224"
    """A SigLIP model, by its name on the Hugging Face hub or as a folder."""
    vision_model: str = "HuggingFaceTB/SmolVLM-256M-Instruct"
    """A SmolVLM model. It writes descriptions and takes the second look."""
    use_gpu: bool = True
    """Whether the models run on a GPU when there is one that they can use."""
    dig_seconds: float = 25.0
    """How long a dig may take once the models are loaded."""
    chat: LanguageModel | None = None
    """For each role, None leaves it to what is built in."""
    search: LanguageModel | None = None
    descriptions: LanguageModel | None = None


def default_home() -> Path:
    return Path(os.environ.get("PLIEGO_HOME") or user_data_path("pliego", appauthor=False))


def load_settings(home: Path) -> Settings:
    path = home / _FILE
    known = {field.name: field.type for field in fields(Settings)}
    written = {key.lower(): value for key, value in _read(path).items()}
    if unknown := sorted(written.keys() - known):
        raise PliegoError(f"{path}: unknown setting “{unknown[0]}”. Known: {', '.join(known)}.")
    values: dict[str, Any] = {}
    for key, kind in known.items():
        if key in ROLES:
            values[key] = _role(key, written.get(key, {}), path)
            continue
        if key in written:
            values[key] = _checked(written[key], kind, f"{path}: {key}")
        if os.environ.get(variable := f"PLIEGO_{key.upper()}"):
            values[key] = _checked(os.environ[variable], kind, variable)
    return Settings(**values)


def from_environment(role: str) -> dict[str, str]:
    """The parts of a role's model that `PLIEGO_<ROLE>_<PART>` variables give."""
    names = {part.name: f"PLIEGO_{role}_{part.name}".upper() for part in fields(LanguageModel)}
    return {part: os.environ[name] for part, name in names.items() if os.environ.get(name)}


def language_model(parts: Mapping[str, object], source: str) -> LanguageModel | None:
    """A checked choice. No message quotes a value, since a key may be pasted anywhere."""
    names = [part.name for part in fields(LanguageModel)]
    if not all(name in names and isinstance(value, str) for name, value in parts.items()):
        raise PliegoError(f"{source} takes {', '.join(names)}, each as text in quotes.")
    provider, model, url, key = (str(parts.get(name, "")).strip() for name in names)
    if provider == BUILT_IN or not (provider or model or url):
        return None
    if provider not in PROVIDERS:
        raise PliegoError(f"{source}: provider must be one of {', '.join([*PROVIDERS, BUILT_IN])}.")
    if not model or not model.isprintable():
        raise PliegoError(f"{source}: model must name one of the provider's models.")
    if (url or not PROVIDERS[provider]) and not _is_address(url):
        example = "http://localhost:11434/v1"
        raise PliegoError(f"{source}: url must look like {example}, with no password or query.")
    if not re.fullmatch(r"[!-~]*", key):
        raise PliegoError(f"{source}: key holds a space or a character that no key has.")
    if PROVIDERS[provider] and not (key or url):
        raise PliegoError(f"{source}: {provider} needs a key.")
    return LanguageModel(provider, model, url.rstrip("/") or None, key or None)


def revised(
    current: LanguageModel | None, parts: Mapping[str, str], source: str
) -> LanguageModel | None:
    """A new choice. If it gives no key and names the same server, the current key stays."""
    server = parts.get("provider"), parts.get("url", "").strip().rstrip("/") or None
    if current and current.key and server == (current.provider, current.url):
        parts = {"key": current.key, **parts}
    return language_model(parts, source)


def save_role(home: Path, role: Role, choice: LanguageModel | None) -> None:
    """The rest of the file stays as it was written. Only its owner can read it afterwards."""
    import tomlkit

    path = home / _FILE
    _read(path)
    document = tomlkit.parse(_text(path))
    for name in [name for name in document if name.lower() == role]:
        del document[name]
    if choice:
        document[role] = {part: value for part, value in asdict(choice).items() if value}
    with whole_file(path, mode=0o600) as stream:
        stream.write(document.as_string().encode())


def _role(role: str, written: object, path: Path) -> LanguageModel | None:
    if not isinstance(written, dict):
        raise PliegoError(f"{path}: {role} must be a table that starts with [{role}].")
    given, variables = from_environment(role), f"PLIEGO_{role.upper()}_*"
    # Variables that name a server start afresh, so the file's key never goes to another one.
    if given.keys() & {"provider", "url"}:
        return language_model(given, variables)
    source = f"{path}: [{role}]" + (f" with {variables}" if given else "")
    return language_model(written | given, source)


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        plain = url.isprintable() and not re.search(r"[@?#\s]", url)
        return (
            plain and parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
        )
    except ValueError:
        return False


def _text(path: Path) -> str:
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        return ""
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if utf16 else "utf-8-sig")


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(_text(path))
    except UnicodeDecodeError as error:
        raise PliegoError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise PliegoError(f"Cannot read {path}: {error}") from error


def _checked(value: object, kind: object, source: str) -> str | float:
    if kind is str:
        if isinstance(value, str) and value.strip():
            return value.strip()
        raise PliegoError(f"{source} must be a name in quotes, not {value!r}.")
    if kind is bool:
        if (word := str(value).lower()) in ("true", "false"):
            return word == "true"
        raise PliegoError(f"{source} must be true or false, not {value!r}.")
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not 0 < number < math.inf:
        raise PliegoError(f"{source} must be a number above zero, not {value!r}.")
    return number
