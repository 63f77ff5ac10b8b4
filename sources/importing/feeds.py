"""Pulling a file from an HTTP API, whole or not at all."""

import os
import re
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import partial

import httpx2
from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception_type,
    stop_after_attempt,
    wait_exponential,
)

from sources.feed_settings import Feed
from sources.importing import limits
from sources.importing.formats.json_files import collect
from sources.importing.headers import words

MOST_PAGES = 5000
LONGEST_WAIT = 120
NEXT_KEYS = (
    "next",
    "next url",
    "next link",
    "links next",
    "links next href",
    "paging next",
    "odata next link",
)
COUNT_KEYS = (
    "count",
    "total count",
    "total records",
    "meta total",
    "meta count",
    "meta total count",
)


class FeedError(Exception):
    """The pull failed. The message never holds the token, the address or the reply."""


class MayPass(Exception):
    """A failure that is worth another try, after at least `wait` seconds."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait


def credentials(feed: Feed) -> dict[str, str]:
    if not feed.token_env:
        return {}
    token = os.environ.get(feed.token_env, "").strip()
    if not token or not (token.isascii() and token.isprintable()):
        raise FeedError(f"The environment variable {feed.token_env} holds no usable token.")
    bearer = feed.token_header.lower() == "authorization"
    return {feed.token_header: f"Bearer {token}" if bearer else token}


def asked_wait(response: httpx2.Response) -> float:
    said = response.headers.get("Retry-After", "")
    with suppress(ValueError):
        return (
            int(said) if said.isdigit() else parsedate_to_datetime(said).timestamp() - time.time()
        )
    return 0


def read_body(response: httpx2.Response, room: int, deadline: float) -> bytes:
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > room:
            raise FeedError(limits.TOO_BIG)
        if time.monotonic() > deadline:  # A time-out on each read would let a trickle run for ever.
            raise httpx2.ReadTimeout("too slow")
    return bytes(body)


def fetch_once(client: httpx2.Client, url: httpx2.URL, feed: Feed, room: int) -> tuple[bytes, str]:
    deadline = time.monotonic() + feed.timeout
    try:
        with client.stream("GET", url) as response:
            if response.status_code in (200, 204):
                link = response.links.get("next", {}).get("url", "")
                return read_body(response, room, deadline), link
            failure = f"The server answered {response.status_code}"
            if response.status_code in (401, 403):
                raise FeedError(f"{failure}. Check the token.")
            if response.status_code not in (408, 429, 500, 502, 503, 504):
                raise FeedError(f"{failure}. Check the feed’s address.")
            if (wait := asked_wait(response)) > LONGEST_WAIT:
                raise FeedError(f"{failure}, and asked for a long wait. Pull it again later.")
            raise MayPass(failure, wait)
    except httpx2.TimeoutException:
        raise MayPass(f"The server did not answer within {feed.timeout:g} seconds") from None
    except httpx2.HTTPError:
        raise MayPass("The connection failed or was cut short") from None


def wait_as_asked(state: RetryCallState, backoff: wait_exponential) -> float:
    failure = state.outcome and state.outcome.exception()
    return max(backoff(state), failure.wait if isinstance(failure, MayPass) else 0)


def fetch(
    client: httpx2.Client, url: httpx2.URL, feed: Feed, room: int, alive: Callable[[], None]
) -> tuple[bytes, str]:
    """One page, and the address of the next if a Link header gives it."""
    retrying = Retrying(
        retry=retry_if_exception_type(MayPass),
        stop=stop_after_attempt(feed.retries + 1),
        wait=partial(wait_as_asked, backoff=wait_exponential(feed.backoff, max=LONGEST_WAIT)),
        before=lambda state: alive(),
        reraise=True,
    )
    try:
        return retrying(fetch_once, client, url, feed, room)
    except MayPass as failure:
        raise FeedError(f"{failure}, on each of {feed.retries + 1} tries.") from None


def summarise(body: bytes) -> tuple[dict[str, int], dict[str, str]]:
    """How many rows a page holds in each list, and its keys about paging."""
    if not re.match(rb"(\xef\xbb\xbf)?\s*[\[{]", body):
        return {"": max(len(body.strip().splitlines()) - 1, 0)}, {}
    try:
        lists, envelopes = collect(body.decode("utf-8-sig"))
    except (limits.Unreadable, UnicodeDecodeError) as error:
        raise FeedError("The reply is not whole, well-formed JSON.") from error
    sizes = {key: len(collected.objects) for key, collected in lists.items()}
    return sizes, {words(key): said for key, said in envelopes[0].items()}


def next_address(
    url: httpx2.URL, link: str, keys: dict[str, str], feed: Feed, rows: int
) -> httpx2.URL | None:
    more = next((said for key, said in keys.items() if key.endswith("has more")), "")
    if link := link or next(filter(None, map(keys.get, NEXT_KEYS)), ""):
        try:
            following = url.join(link)
        except httpx2.InvalidURL:
            raise FeedError("The address of the next page is not valid.") from None
        if (following.scheme, following.netloc) != (url.scheme, url.netloc):
            raise FeedError("The next page is on another server, which is not sent the token.")
        return following
    cursor = next((said for key, said in keys.items() if key.endswith("next cursor")), "")
    if cursor and more != "false":
        return url.copy_set_param(feed.cursor_parameter, cursor)
    if feed.page_parameter and rows and more != "false":
        return url.copy_set_param(feed.page_parameter, int(url.params[feed.page_parameter]) + 1)
    if more == "true":
        raise FeedError("The server says that there is more, but not where.")
    return None


def pull(feed: Feed, alive: Callable[[], None]) -> bytes:
    """Every page, one after another, as one file."""
    url: httpx2.URL | None = httpx2.URL(feed.url)
    if url and feed.page_parameter and feed.page_parameter not in url.params:
        url = url.copy_set_param(feed.page_parameter, 1)
    pages: list[bytes] = []
    totals: Counter[str] = Counter()
    counts: list[int] = []
    seen: set[httpx2.URL] = set()
    room = limits.BYTES
    with httpx2.Client(headers=credentials(feed), timeout=feed.timeout) as client:
        while url:
            if url in seen or len(seen) == MOST_PAGES:
                raise FeedError("The pages never end.")
            seen.add(url)
            try:
                body, link = fetch(client, url, feed, room, alive)
                sizes, keys = summarise(body)
                url = next_address(url, link, keys, feed, sum(sizes.values()))
            except FeedError as error:
                raise FeedError(f"Page {len(seen)}: {error}") from None
            totals.update(sizes)
            counts += [int(keys[key]) for key in COUNT_KEYS if keys.get(key, "").isdecimal()][:1]
            room -= len(body)
            header, _, rest = body.partition(b"\n")
            if any(sizes.values()):
                repeated = "" in sizes and pages and pages[0].startswith(header + b"\n")
                pages.append((rest if repeated else body).rstrip(b"\r\n") + b"\n")
    if not pages:
        raise FeedError("The feed sent no records.")
    # The count is of the whole on some servers, and of each page on others.
    if counts and not {counts[0], sum(counts)} & {totals.total(), *totals.values()}:
        raise FeedError(f"The feed promised {counts[0]:,} records and sent {totals.total():,}.")
    return b"".join(pages)
