"""The routes' OpenAPI descriptions, from the games' own options."""

from typing import Any

from winnable.core.options import RULE, Option, count, number, size, truth, whole
from winnable.games.registry import all_games
from winnable.web.confinement import DOCUMENTS, RULES
from winnable.web.jobs import GAME, Json, options_of

_TYPES: dict[Any, list[str]] = {
    truth: ["boolean"],
    whole: ["integer"],
    number: ["number"],
    count: ["integer", "string"],
    size: ["integer", "string"],
}
_ANSWERS = {
    "deal": {"game": "string"},
    "solve": {"game": "string", "verdict": "string", "nodes": "integer", "seconds": "number"},
    "verify": {"game": "string", "legal": "boolean", "won": "boolean", "moves": "integer"},
    "hint": {"game": "string", "choices": "array", "estimate_means": "string"},
    "review": {"game": "string", "moves": "array"},
}
_REFUSALS = {
    400: "Bad input",
    403: "A foreign Host or Origin",
    413: "The body is too large",
    422: "The searches outran the time allowed for one request",
    503: "Too many searches are waiting",
}


def describe(route: str) -> Json:
    members = {name: _schema(option) for name, option in options_of(route).items()}
    body = {"type": "object", "properties": members, "additionalProperties": False}
    answer = {"description": f"What `winnable {route} --json` prints"} | _json(_ANSWERS[route])
    refusals = {
        str(status): {"description": cause} | _json({"error": "string"})
        for status, cause in _REFUSALS.items()
    }
    return {
        "requestBody": {"required": True, "content": {"application/json": {"schema": body}}},
        "responses": {"200": answer, **refusals},
    }


def _json(members: dict[str, str]) -> Json:
    properties = {name: {"type": kind} for name, kind in members.items()}
    schema = {"type": "object", "properties": properties, "required": list(members)}
    return {"content": {"application/json": {"schema": schema}}}


def _schema(option: Option) -> Json:
    if option is GAME:
        return {"description": option.help, "enum": [game.name for game in all_games()]}
    if option.name in DOCUMENTS:
        words = f"What a file for {option.flag} would hold, as text or JSON. Never a file's name."
        return {"description": words, "type": ["string", "object", "array"]}
    if option.name == RULES:
        named = [{"enum": list(option.choices)}] if option.choices else []
        words = "A rule set's name, or a result's whole `rules`."
        return {"description": words, "anyOf": [*named, {"type": "object"}]}
    if option is RULE:
        return {"description": "Changes to single rules.", "type": "object"}
    if option.choices:
        return {"description": option.help, "enum": list(option.choices)}
    return {"description": option.help, "type": _TYPES.get(option.parse, ["integer", "string"])}
