"""Listening: on loopback, and on one more address when a phone is invited."""

import asyncio
import errno
import ipaddress
import logging
import socket
from collections.abc import Sequence

import ifaddr
import uvicorn
from fastapi import FastAPI

from pliego._errors import PliegoError

_GRACE_S = 3
# Loading a model can stall the server past the usual 5 s, which then drops a waiting request.
_KEEP_ALIVE_S = 120


def listen(address: str, port: int) -> socket.socket:
    """Port 0 takes any that is free."""
    try:
        listener = socket.create_server((address, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise PliegoError(
                f"Port {port} is in use. If Pliego is running already, open "
                f"http://localhost:{port}. Otherwise choose another with --port."
            ) from error
        raise PliegoError(f"Cannot listen on {address}, port {port}: {error}") from error
    # Connections inherit it. Without it, a short answer waits 40 ms for its headers' receipt.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def phone_address(wanted: str | None) -> str:
    """The address that was asked for, checked, or else this computer's on the home network."""
    if wanted is None:
        own = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
        return home_address([address for address in own if isinstance(address, str)])
    try:
        address = ipaddress.IPv4Address(wanted)
    except ValueError as error:
        raise PliegoError(f"“{wanted}” is not an IPv4 address such as 192.168.1.20.") from error
    if address.is_unspecified or str(address) == "127.0.0.1":
        raise PliegoError("--address takes this computer's own address on the phone's network.")
    return str(address)


def home_address(addresses: Sequence[str]) -> str:
    """Never a public one. Home routers use the first range, containers mostly the last."""
    for network in map(ipaddress.IPv4Network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")):
        for address in addresses:
            if ipaddress.IPv4Address(address) in network:
                return address
    raise PliegoError("This computer is on no home network. Name its address with --address.")


def build_server(app: FastAPI) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_keep_alive=_KEEP_ALIVE_S,
        timeout_graceful_shutdown=_GRACE_S,
    )
    logging.getLogger("uvicorn.error").addFilter(_is_no_cancellation)
    server = uvicorn.Server(config)
    app.state.closing = lambda: server.should_exit
    return server


def _is_no_cancellation(record: logging.LogRecord) -> bool:
    """Stopping in the middle of a request is no fault, and needs no traceback."""
    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))
