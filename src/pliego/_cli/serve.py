"""`pliego serve`: the web app."""

import threading
import time
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from pliego._cli.console import print_text, progress_bars
from pliego._progress import Progress

if TYPE_CHECKING:
    from pliego._web.activity import Activity

commands = typer.Typer()


@commands.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8477,
    open_browser: Annotated[bool, typer.Option("--open", help="Open it in the browser.")] = False,
    phone: Annotated[
        bool, typer.Option("--phone", help="Also let in phones that scan the QR code shown.")
    ] = False,
    address: Annotated[
        str | None,
        typer.Option(metavar="IP", help="This computer's address for phones. Implies --phone."),
    ] = None,
) -> None:
    """Run the web app. Only this computer can reach it, unless you add --phone."""
    import webbrowser

    from pliego._web.app import create_app
    from pliego._web.guard import LOOPBACK, Phone
    from pliego._web.server import build_server, listen, phone_address

    guest = Phone(phone_address(address)) if phone or address else None
    app = create_app(phone=guest)
    sockets = [listen(LOOPBACK, port)]
    port = sockets[0].getsockname()[1]
    if guest:
        sockets.append(listen(guest.address, port))

    url = f"http://{LOOPBACK}:{port}"
    print_text(f"Pliego is at {url} (Ctrl+C stops it)")
    print_text(f"Library: {app.state.activity.studio.library.home}")
    if guest:
        _invite(guest.link(port))
    if open_browser:
        # Some browsers return only when they are closed. The socket holds their request till then.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    with suppress(KeyboardInterrupt), progress_bars() as progress:
        threading.Thread(target=_report, args=(app.state.activity, progress), daemon=True).start()
        threading.Thread(target=app.state.activity.prepare_chat, daemon=True).start()
        build_server(app).run(sockets)


def _invite(link: str) -> None:
    import segno

    print_text("\nScan this with a phone on the same network:")
    try:
        segno.make(link, micro=False).terminal(compact=True)
    except UnicodeEncodeError:  # a console without block characters
        segno.make(link, micro=False).terminal()
    print_text(f"{link}\nWhoever has this link can see and edit your albums until Pliego stops.")


def _report(activity: "Activity", progress: Progress) -> None:
    """Show the background's work in the terminal too."""
    before = activity.status()
    while True:
        time.sleep(2)
        now = activity.status()
        # A stage's last step falls between two looks.
        if (ended := before.step) and not (now.step and now.step.stage == ended.stage):
            counts = {"embed": now.embedded, "describe": now.described}
            done = counts.get(ended.stage, ended.done if now.error else ended.total)
            progress(replace(ended, done=done, total=max(done, ended.total)))
        if now.step:
            progress(now.step)
        if now.error and now.error != before.error:
            print_text(f"Analysis stopped: {now.error}", error=True)
        before = now
