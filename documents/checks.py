from typing import Any

from django.core import checks

from documents import blueprints


@checks.register()
def blueprints_are_valid(**kwargs: Any) -> list[checks.Error]:
    errors = []
    for path in blueprints.files():
        try:
            blueprints.read(path)
        except blueprints.InvalidBlueprint as error:
            errors.append(checks.Error(str(error), id="documents.E001"))
    return errors
