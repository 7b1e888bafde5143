"""Notifications through Apprise. Its URLs hold secrets, so no message here repeats one."""

import logging
from collections.abc import Sequence

import apprise

from mindscape.domain.errors import Refused

_SECONDS = 20


class AppriseMessenger:
    def __init__(self, urls: Sequence[str]) -> None:
        # It would log parts of a URL that it cannot read.
        logging.getLogger("apprise").setLevel(logging.CRITICAL)
        asset = apprise.AppriseAsset(app_id="Mindscape", app_desc="Mindscape", app_url="", image_url_mask="")
        self._services: dict[str, apprise.Apprise] = {}
        for number, url in enumerate(urls, 1):
            if (service := apprise.Apprise.instantiate(url, asset)) is None:
                raise Refused(
                    f"URL {number} of MINDSCAPE_NOTIFY is not one that Apprise knows, such as ntfys://TOPIC."
                )
            self._services[f"URL {number} ({service.service_name})"] = apprise.Apprise(service, asset)

    def send(self, title: str, text: str) -> dict[str, bool]:
        return {
            name: bool(service.notify(text, title, body_format=apprise.NotifyFormat.TEXT, timeout=_SECONDS))
            for name, service in self._services.items()
        }
