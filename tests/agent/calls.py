"""Calling tools as the runtime does, with a name and a JSON string."""

import json

from agent.tools import dispatch

WHY = "adviser_request"


def call(document, user, name, **arguments):
    return dispatch(document, user, name, json.dumps(arguments))


def values(document):
    return {key: entry.display for key, entry in document.contents().entries.items()}
