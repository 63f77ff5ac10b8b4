"""The audit's stand-in for a provider. It plays given calls to the real client, with no network."""

import json
from typing import Any

import httpx2
import openai
from django.conf import settings

from agent.audit.specimen import Specimen
from agent.models import Turn
from agent.provider import Model
from agent.provider.messages import Json
from agent.runtime import take_turn


class Probe:
    def __init__(
        self, calls: list[tuple[str, dict[str, Any]]], words: str = "Done", api: str = ""
    ) -> None:
        self.calls = [
            {"id": f"{words}-{number}", "name": name, "arguments": json.dumps(arguments)}
            for number, (name, arguments) in enumerate(calls)
        ]
        self.words, self.api = words, api or settings.CITEBOUND_MODEL_API
        self.requests: list[Json] = []
        offline = httpx2.Client(transport=httpx2.MockTransport(self.answer), trust_env=False)
        client = openai.OpenAI(base_url="http://audit.invalid", api_key="none", http_client=offline)
        self.model = Model(client, self.api, "audit")

    def run(self, specimen: Specimen) -> Turn:
        turn = Turn.objects.send(specimen.document, specimen.adviser, self.words)
        take_turn(turn.pk, self.model)
        turn.refresh_from_db()
        return turn

    def retry(self, turn: Turn) -> None:
        turn.retry(by=turn.user)
        take_turn(turn.pk, self.model)

    def answer(self, request: httpx2.Request) -> httpx2.Response:
        self.requests.append(json.loads(request.content))
        calls, self.calls = self.calls, []
        if self.api == "chat":
            asked = [{"id": call["id"], "function": call} for call in calls]
            message = {"content": self.words, "tool_calls": asked}
            return httpx2.Response(200, json={"choices": [{"message": message}]})
        output = [
            {"type": "reasoning", "encrypted_content": self.words},
            {"type": "message", "content": [{"type": "output_text", "text": self.words}]},
            *({"type": "function_call", "call_id": call["id"], **call} for call in calls),
        ]
        return httpx2.Response(200, json={"output": output})

    @property
    def schemas(self) -> list[Json]:
        return [tool.get("function", tool) for tool in self.requests[0]["tools"]]

    @property
    def told(self) -> list[Json]:
        """The results, as they stood in the last request."""
        last = self.requests[-1]
        return [
            json.loads(item.get("output") or item["content"])
            for item in last.get("messages") or last["input"]
            if item.get("role") == "tool" or item.get("type") == "function_call_output"
        ]
