"""The sample questions of a file check, which stand until Compliance saves its own."""

from documents.blueprints.schema import Blueprint

OF_ANY_ADVICE = [
    "Are the client’s circumstances and objectives complete and current?",
    "Does the advice fit their attitude to risk and their capacity for loss?",
    "Are the reasons this client’s own, and tied to their objectives?",
    "Are the drawbacks stated fairly?",
]
OF_A_REVIEW = [
    "Does each verdict follow from what the letter shows?",
    "Has the client had the service that they pay for?",
]
OF_NEW_ADVICE = [
    "Were the alternatives weighed, leaving things as they are among them?",
    "Is any rise in costs, and anything given up, justified?",
]
OF_ANY_LETTER = [
    "Are the costs complete and easy to find?",
    "Would this client understand the letter, allowing for any vulnerability?",
]


def sample_questions(blueprint: Blueprint) -> list[str]:
    if blueprint.looks_back:
        return [*OF_ANY_ADVICE, *OF_A_REVIEW, *OF_ANY_LETTER]
    if "recommendation" in blueprint.repeats:
        return [*OF_ANY_ADVICE, *OF_NEW_ADVICE, *OF_ANY_LETTER]
    return ["Does it cover the right people, accounts and dates?", *OF_ANY_LETTER]
