"""A server that is reached over HTTPS."""

import ssl
import subprocess

import pytest

from support.scripted_server import translate


def make_certificate(name):
    certificate, key = name.with_suffix(".pem"), name.with_suffix(".key")
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-out", certificate, "-keyout", key]
    subprocess.run([*command, "-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"], check=True)
    return certificate, key


@pytest.fixture
def certificate(tomeglot, translator):
    """Puts the translator behind it."""
    certificate, key = make_certificate(tomeglot.folder / "ours")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    translator.http.socket = context.wrap_socket(translator.http.socket, server_side=True)
    tomeglot.servers = ["--translator", translator.url.replace("http:", "https:")]
    tomeglot.environment.pop("SSL_CERT_FILE", None)
    return certificate


def test_a_certificate_that_the_system_does_not_trust_gets_no_book(tomeglot, translator, certificate):
    tomeglot.write(["The sea rose in the night."])
    assert "certificate" in tomeglot.translate(code=1).stderr
    assert translator.requests == []


def test_the_user_can_name_the_certificates_to_trust(tomeglot, translator, certificate):
    (source,) = tomeglot.write(["The sea rose in the night."])
    tomeglot.environment["SSL_CERT_FILE"] = str(make_certificate(tomeglot.folder / "other")[0])
    tomeglot.translate(code=1)
    assert translator.requests == []
    tomeglot.environment["SSL_CERT_FILE"] = str(certificate)
    tomeglot.translate()
    assert tomeglot.result() == [translate(source)]
