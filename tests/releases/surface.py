"""All that a program outside the project can lean on, as one fact to a line."""

import inspect
import json
import re

from django.apps import apps
from django.conf import settings
from django.core.management import get_commands, load_command_class
from django.urls import URLResolver, get_resolver

from agent.tools import TOOLS
from docsite.api import api
from docsite.celery import app as celery
from documents import blueprints
from documents.models import Document, Review
from documents.refusals import Code
from sources.actions import Action
from sources.models import Record
from sources.vocabulary import MEANINGS
from tests.plumbing.programs import ROOT

APPS = ("agent", "docsite", "documents", "sources")
VARIABLE = re.compile(r'\b(?:env\.\w+|environ\.get)\(\s*"([A-Z_]+)"')


def routes(resolver=None, namespace="", start="/"):
    for route in (resolver or get_resolver()).url_patterns:
        address = start + str(route.pattern)
        if not isinstance(route, URLResolver):
            yield f"route {namespace}{route.name} {address}"
        elif route.namespace != "admin":
            yield from routes(
                route, f"{route.namespace}:" if route.namespace else namespace, address
            )


def commands():
    for name, app in get_commands().items():
        if app in APPS:
            arguments = load_command_class(app, name).create_parser("", name)._actions
            yield f"command {name} needs {[each.dest for each in arguments if each.required]}"
            yield from (f"command {name} {f}" for each in arguments for f in each.option_strings)


def configuration():
    yield from (f"setting {name}" for name in dir(settings) if name.startswith("CITEBOUND_"))
    for path in (ROOT / "docsite").rglob("*.py"):
        yield from (f"variable {name}" for name in VARIABLE.findall(path.read_text()))


def tools():
    for tool in TOOLS.values():
        needed = [each.name for each in tool.parameters if not each.optional]
        yield f"tool {tool.name} needs {needed}"
        for each in tool.parameters:
            schema = tool.schema["parameters"]["properties"][each.name]
            yield f"tool {tool.name} {each.name} {json.dumps(schema['type'])}"
            yield from (f"tool {tool.name} {each.name} = {v}" for v in schema.get("enum", []))


def operations():
    schema = api.get_openapi_schema()
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            name, parameters = f"api {method.upper()} {path}", operation["parameters"]
            yield f"{name} is {operation['operationId']}"
            yield f"{name} needs {[each['name'] for each in parameters if each['required']]}"
            yield from (f"{name} takes {each['name']}" for each in parameters)
    for name, shape in schema["components"]["schemas"].items():
        yield from (f"api {name} has {key}" for key in shape.get("properties", {}))


def tasks():
    celery.loader.import_default_modules()
    yield from (f"task {name}" for name in celery.tasks if name.startswith(APPS))


def methods():
    owners = {"Document": Document, "Document.objects": type(Document.objects.all())}
    for label, owner in (owners | {"Review": Review}).items():
        for name, method in inspect.getmembers(owner, inspect.isfunction):
            if method.__module__.startswith(APPS) and not name.startswith("_"):
                yield from signature(f"method {label}.{name}", method)


def signature(name, method):
    """In parts, so that a later release can add an optional parameter and nothing else."""
    parameters = list(inspect.signature(method).parameters.values())[1:]
    yield f"{name} needs {[each.name for each in parameters if each.default is each.empty]}"
    for place, each in enumerate(parameters, 1):
        where = f" at {place}" if each.kind is each.POSITIONAL_OR_KEYWORD else ""
        default = "" if each.default is each.empty else f" = {json.dumps(each.default)}"
        yield f"{name} takes {each.name}{where}{default}"


def stored_names():
    """Audit vouchers hash labels and columns. Stored blueprints name kinds and meanings."""
    for model in apps.get_models():
        if model._meta.app_label in APPS:
            columns = model._meta.concrete_fields
            yield from (f"column {model._meta.label} {each.attname}" for each in columns)
    yield from (f"kind {name}" for name, _ in Record._meta.get_field("kind").choices)
    yield from (f"meaning {name} {meaning.type}" for name, meaning in MEANINGS.items())
    for name, blueprint in blueprints.installed().items():
        yield from (f"blueprint {name} {key}" for key in blueprint.fields)
    yield from (f"finding {path.rpartition('.')[2]}" for path in settings.CITEBOUND_FINDINGS)
    yield from (f"action {action}" for action in Action)
    yield from (f"refusal {code.name} {code}" for code in Code)


def facts():
    parts = (routes, commands, configuration, tools, operations, tasks, methods, stored_names)
    return {fact for part in parts for fact in part()}
