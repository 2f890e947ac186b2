//! The ledger in PostgreSQL, for several replicas.

use std::sync::Arc;

use rustls::ClientConfig;
use tokio_postgres::config::{Host, SslMode};
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, Config, NoTls};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::{
    AccountId, Batch, LOCK_ROW, LedgerError, PATIENCE, Report, SCHEMA_VERSION, SELECT_ALL, TABLE,
    Usage, WRITE_ROW, apply, from_row, to_columns,
};
use crate::http::extra_roots;

const PASSWORD_VARIABLE: &str = "PGPASSWORD";
/// Any number of our own, under which replicas that start together take turns to set up.
const SETUP_LOCK: i64 = 0x7266_7068_7562;

impl From<tokio_postgres::Error> for LedgerError {
    fn from(error: tokio_postgres::Error) -> Self {
        Self::database(error)
    }
}

pub struct Store {
    config: Config,
    /// Taken out while in use, so that a failure or a timeout leaves none to use again.
    idle: Option<Client>,
}

impl Store {
    pub async fn open(url: &str) -> Result<Self, LedgerError> {
        let mut store = Self { config: configure(url)?, idle: None };
        let mut client = store.client().await?;
        let setup = client.transaction().await?;
        setup.batch_execute(&format!("SELECT pg_advisory_xact_lock({SETUP_LOCK})")).await?;
        if setup.query_one("SELECT to_regclass('rfphub_schema') IS NULL", &[]).await?.try_get(0)? {
            let version =
                format!("CREATE TABLE rfphub_schema AS SELECT {SCHEMA_VERSION} AS version");
            setup.batch_execute(&format!("{TABLE}; {version}")).await?;
        }
        match setup.query_one("SELECT version FROM rfphub_schema", &[]).await?.try_get(0)? {
            SCHEMA_VERSION => setup.commit().await?,
            newer => return Err(LedgerError::Version(newer)),
        }
        store.idle = Some(client);
        Ok(store)
    }

    pub async fn all(&mut self) -> Result<Vec<(AccountId, Usage)>, LedgerError> {
        let rows = self.client().await?.query(SELECT_ALL, &[]).await?;
        let read = |row: &tokio_postgres::Row| {
            Ok((
                AccountId { issuer: row.try_get(0)?, subject: row.try_get(1)? },
                from_row(|at| row.try_get(at))?,
            ))
        };
        rows.iter().map(read).collect()
    }

    pub async fn commit(&mut self, batch: Batch) -> Result<Vec<Report>, LedgerError> {
        let mut client = self.client().await?;
        let transaction = client.transaction().await?;
        let mut reports = Vec::new();
        for (AccountId { issuer, subject }, changes) in batch {
            let key: [(&(dyn ToSql + Sync), Type); 2] =
                [(&issuer, Type::TEXT), (&subject, Type::TEXT)];
            let row = transaction.query_typed_one(LOCK_ROW, &key).await?;
            let mut usage = from_row(|at| row.try_get(at))?;
            reports.extend(apply(changes, &mut usage));
            let columns = to_columns(usage);
            let values: Vec<_> = columns
                .iter()
                .map(|value| (value as &(dyn ToSql + Sync), Type::INT8))
                .chain(key)
                .collect();
            transaction.query_typed(WRITE_ROW, &values).await?;
        }
        transaction.commit().await?;
        self.idle = Some(client);
        Ok(reports)
    }

    /// Connects again after a restart of the database.
    async fn client(&mut self) -> Result<Client, LedgerError> {
        if let Some(client) = self.idle.take().filter(|client| !client.is_closed()) {
            return Ok(client);
        }
        let client = if self.config.get_ssl_mode() == SslMode::Disable {
            let (client, connection) = self.config.connect(NoTls).await?;
            tokio::spawn(connection);
            client
        } else {
            let (client, connection) =
                self.config.connect(tls().map_err(LedgerError::database)?).await?;
            tokio::spawn(connection);
            client
        };
        // A replica that freezes must not keep an account's row locked against the others.
        let limit = PATIENCE.as_millis();
        client
            .batch_execute(&format!(
                "SET idle_in_transaction_session_timeout = {limit}; SET statement_timeout = {limit}"
            ))
            .await?;
        Ok(client)
    }
}

fn configure(url: &str) -> Result<Config, LedgerError> {
    // The certificate and the host are always verified, so these ask for nothing more.
    let url = url
        .replace("sslmode=verify-full", "sslmode=require")
        .replace("sslmode=verify-ca", "sslmode=require");
    let mut config: Config = url
        .parse()
        .map_err(|_| LedgerError::Address("is not a URL such as postgres://user@host/database"))?;
    if config.get_password().is_some() {
        return Err(LedgerError::Address(
            "holds a password, which other users can read; change it, and set PGPASSWORD instead",
        ));
    }
    if let Ok(password) = std::env::var(PASSWORD_VARIABLE) {
        config.password(password);
    }
    if config.get_ssl_mode() == SslMode::Prefer {
        let is_local = config.get_hosts().iter().all(is_local)
            && config.get_hostaddrs().iter().all(|address| address.is_loopback());
        config.ssl_mode(if is_local { SslMode::Disable } else { SslMode::Require });
    }
    Ok(config)
}

fn is_local(host: &Host) -> bool {
    match host {
        Host::Tcp(name) => {
            name == "localhost" || name.parse::<std::net::IpAddr>().is_ok_and(|ip| ip.is_loopback())
        }
        #[cfg(unix)]
        Host::Unix(_) => true,
    }
}

fn tls() -> Result<MakeRustlsConnect, rustls::Error> {
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let verifier =
        rustls_platform_verifier::Verifier::new_with_extra_roots(extra_roots(), provider.clone())?;
    let config =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    // rustls calls every verifier but its own dangerous. This one is the system's.
    Ok(MakeRustlsConnect::new(
        config
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier))
            .with_no_client_auth(),
    ))
}
