//! The certificate authorities to trust, and plain words for a TLS failure.

use std::path::Path;
use std::sync::Arc;

use rustls::CertificateError;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use crate::error::{Error, Result};
use crate::source::environment::variable;

const ADVICE: &str = "add its authority to the system's store, or name the authority's PEM file in SSL_CERT_FILE";

/// Trusts what `SSL_CERT_FILE` and `SSL_CERT_DIR` name, or else the system's store.
pub(super) fn config_from_env() -> Result<TlsConfig> {
    if let Some(path) = variable("SSL_CERT_FILE") {
        check_file(&path).map_err(|error| error.in_file(&path))?;
    }
    let found = rustls_native_certs::load_native_certs().certs;
    let roots = RootCerts::from(found.iter().map(|der| Certificate::from_der(der).to_owned()));
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but the alternative compiles AWS-LC")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    Ok(TlsConfig::builder().unversioned_rustls_crypto_provider(provider).root_certs(roots).build())
}

/// A mistake here would otherwise show only as an unknown issuer.
fn check_file(path: &str) -> Result<()> {
    if rustls_native_certs::load_certs_from_paths(Some(Path::new(path)), None).certs.is_empty() {
        return Err(Error::new(match std::fs::read(path) {
            Ok(_) => "SSL_CERT_FILE names it, but it holds no PEM certificate".to_owned(),
            Err(error) => format!("SSL_CERT_FILE names it, but it cannot be read: {error}"),
        }));
    }
    Ok(())
}

/// In plain words, since rustls prints the names of its variants.
pub(super) fn explain(error: &rustls::Error) -> String {
    use CertificateError::*;
    match error {
        rustls::Error::InvalidCertificate(problem) => match problem {
            UnknownIssuer | BadSignature => format!("the server's certificate has an unknown issuer; {ADVICE}"),
            Expired | ExpiredContext { .. } => "the server's certificate has expired".into(),
            NotValidYet | NotValidYetContext { .. } => "the server's certificate is not valid yet".into(),
            NotValidForName | NotValidForNameContext { .. } => "the server's certificate is for another name".into(),
            _ => format!(
                "the server's certificate is malformed, or is itself an authority's; have one issued, and {ADVICE}"
            ),
        },
        rustls::Error::InvalidMessage(_) => "the server does not speak TLS; its address may start with http://".into(),
        rustls::Error::AlertReceived(alert) => {
            format!("the server refused the TLS connection (alert {})", u8::from(*alert))
        }
        _ => "no TLS connection could be agreed with the server".into(),
    }
}
