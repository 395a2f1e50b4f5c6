"""Reads what a shopper would see out of a response."""

import re
from html import unescape

from django.utils.html import strip_tags

SHOP = "/shops/main/"
ALPHA = "/shops/main/products/alpha/"
WIDGET = "/shops/main/widget/vi/"


def words(html):
    return " ".join(unescape(strip_tags(html)).split())


def links(html):
    """The address and inner HTML of every link."""
    found = re.findall(r'<a [^>]*?href="([^"]*)"[^>]*>(.*?)</a>', html, re.DOTALL)
    return [(unescape(address), inner) for address, inner in found]


def marks(html):
    return [words(mark) for mark in re.findall(r"<mark.*?</mark>", html)]


def listed(client, address):
    """The ids of the reviews at an address, through all its pages."""
    ids = []
    while address:
        html = client.get(address).text
        ids += map(int, re.findall(r'id="review-(\d+)"', html))
        more = re.search(r'id="more"[^>]*? href="([^"]*)"', html)
        address = more and unescape(more[1])
    return ids
