"""The product as a firm gets it: installed outside the checkout, and on real services."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.agent.server import Says, ScriptedServer, calls
from tests.plumbing import services
from tests.plumbing.installations import Installation, url_of
from tests.plumbing.programs import ROOT, group_of, needs, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.standalone]


def run(*command, **options):
    return subprocess.check_output(list(map(str, command)), text=True, **options)


def install(source, folder):
    """Into a new environment, with the locked versions and none of the development tools."""
    uv = shutil.which("uv", path=Path(sys.executable).parent) or needs("uv")
    if source == "wheel":
        run(uv, "build", "--quiet", "--wheel", "--out-dir", folder, ROOT)
        (package,) = folder.glob("*.whl")
    else:
        run(needs("git"), "clone", "--quiet", ROOT, folder / "clone")
        package = f"git+file://{folder}/clone"
    locked = folder / "locked.txt"
    locked.write_text(run(uv, "export", "--frozen", "--no-emit-project", "--no-hashes", cwd=ROOT))
    run(uv, "venv", "--quiet", "--python", sys.executable, folder / "venv")
    options = ["--quiet", "--compile-bytecode", "--constraint", locked]
    run(uv, "pip", "install", "--python", folder / "venv", *options, package, cwd=folder)
    return folder / "venv/bin/citebound"


@pytest.mark.parametrize(("source", "on_services"), [("wheel", False), ("git", True)])
def test_an_installed_demo_does_the_main_job(tmp_path, browser, source, on_services):
    with ExitStack() as stack:
        model = stack.enter_context(ScriptedServer())
        model.will(calls("fill_from_sources"), Says("It is filled."))
        settings = model.environment
        if on_services:
            store = stack.enter_context(services.seaweedfs(tmp_path))
            settings |= store.settings
            settings["DATABASE_URL"] = stack.enter_context(services.postgres()).url
            settings["CELERY_BROKER_URL"] = stack.enter_context(services.redis(tmp_path)).url
        site = Installation(tmp_path / "firm", [install(source, tmp_path)], **settings)
        first_run = site.run("demo", "--no-serve").stdout
        stack.callback((server := site.start("demo")).kill)
        url = url_of(server)
        assert first_run.split("\n", 1)[1] in server.output

        def sign_in(role):
            username, password = re.search(rf"{role} .* (\S+) +(\S+)", server.output).groups()
            page = browser.new_page(base_url=url)
            page.set_default_timeout(90_000)
            page.goto("/")
            page.get_by_label("Email or username").fill(username)
            page.get_by_label("Password").fill(password)
            page.get_by_role("button", name="Sign in").click()
            return page

        pdf = do_the_main_job(sign_in("Advisers"), sign_in("Compliance"), tmp_path)
        assert "Total portfolio value" in run(needs("pdftotext"), "-layout", pdf, "-")
        site.run("verify")
        if on_services:
            stored = store.s3.list_objects_v2(Bucket="citebound")["Contents"]
            assert pdf.stat().st_size in {each["Size"] for each in stored}
            assert not (site.data / "files").exists()

        browser.close()
        os.killpg(server.popen.pid, signal.SIGINT)  # As a terminal sends Ctrl-C.
        assert server.popen.wait(60) == 0
        wait_until(lambda: not group_of(server), "every process to end", timeout=5)
        assert "ERROR" not in server.output


def do_the_main_job(adviser, reviewer, folder):
    adviser.get_by_role("link", name="Start a document").click()
    adviser.get_by_role("checkbox", name="CL-1007").check()
    adviser.get_by_label("Suitability record").check()
    adviser.get_by_label("Fill it from the sources now").uncheck()
    adviser.get_by_role("button", name="Start").click()
    adviser.get_by_placeholder("Ask…").fill("Fill it in")
    adviser.get_by_role("button", name="Send").click()
    expect(adviser.locator("#assistant")).to_contain_text("It is filled.", timeout=90_000)
    expect(adviser.locator("#field-total_value")).to_contain_text("£")
    adviser.get_by_role("button", name="Submit for review").click()

    reviewer.goto(adviser.get_by_role("link", name="Open the review").get_attribute("href"))
    reviewer.get_by_label("I have read the Provenance section").check()
    with reviewer.expect_navigation():
        reviewer.get_by_role("button", name="Approve", exact=True).click()

    adviser.reload()
    with adviser.expect_download(timeout=90_000) as download:
        adviser.get_by_role("link", name="Download the client’s PDF").first.click()
    download.value.save_as(folder / "client.pdf")
    return folder / "client.pdf"
