"""Which network addresses a URL may reach: only those of the public internet."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Final

from unpress.model.errors import BlockedAddressError, FetchError

GLOBAL_UNICAST: Final = ip_network("2000::/3")
NAT64: Final = ip_network("64:ff9b::/96")
# What `is_global` lets through, in some or all versions of Python.
NOT_PUBLIC: Final = (
    ip_network("168.63.129.16/32"),  # Azure's platform endpoint
    ip_network("192.0.0.0/24"),  # protocol assignments, with Oracle Cloud's metadata address
    ip_network("192.88.99.0/24"),  # 6to4 relays
    ip_network("2002::/16"),  # 6to4, which wraps any IPv4 address
)


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if address not in GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in net for net in NOT_PUBLIC)


def checked_addresses(host: str, port: int, allow_private: bool) -> list[str]:
    """The host's addresses. The system's resolver reads every spelling of a number, so its answer is judged."""
    try:
        answers = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise FetchError(f"the host {host} was not found") from None
    addresses = list(dict.fromkeys(str(answer[4][0]) for answer in answers))
    for address in addresses:
        if not allow_private and not is_public(ip_address(address)):
            place = host if host == address else f"{host} ({address})"
            raise BlockedAddressError(f"{place} is not a public address; --allow-private-hosts permits it")
    return addresses
