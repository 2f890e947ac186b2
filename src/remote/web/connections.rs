//! Accepting connections, bounding what a slow client can hold, and stopping gracefully.

use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::Site;
use super::endpoint::CALL_PATIENCE;

const MOST_CONNECTIONS: usize = 4096;
/// For a request's headers, and so also for an idle connection.
const HEADER_PATIENCE: Duration = Duration::from_secs(15);
const LARGEST_HEADERS: usize = 32 << 10;
/// A client that never reads its answers is rid of by this at the latest.
const CONNECTION_LIFETIME: Duration = Duration::from_secs(600);
const STOP_PATIENCE: Duration = Duration::from_secs(25);
const PAUSE_WHEN_FULL: Duration = Duration::from_millis(20);

pub async fn accept(listener: TcpListener, site: Arc<Site>, stop: CancellationToken) {
    let connections = TaskTracker::new();
    let accepting = async {
        loop {
            let accepted = if connections.len() < MOST_CONNECTIONS {
                listener.accept().await.ok()
            } else {
                None
            };
            match accepted {
                Some((stream, peer)) => {
                    drop(connections.spawn(converse(stream, peer.ip(), site.clone(), stop.clone())))
                }
                // Out of room or of descriptors. The kernel's queue holds newcomers meanwhile.
                None => sleep(PAUSE_WHEN_FULL).await,
            }
        }
    };
    stop.run_until_cancelled(accepting).await;
    drop(listener);
    connections.close();
    let _ = timeout(STOP_PATIENCE, connections.wait()).await;
}

async fn converse(stream: TcpStream, peer: IpAddr, site: Arc<Site>, stop: CancellationToken) {
    let _ = stream.set_nodelay(true);
    let answer = service_fn(|request| site.clone().answer(request, peer).map(Ok::<_, Infallible>));
    let mut builder = http1::Builder::new();
    builder
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_PATIENCE)
        .max_buf_size(LARGEST_HEADERS);
    let mut connection = std::pin::pin!(builder.serve_connection(TokioIo::new(stream), answer));
    let has_ended =
        timeout(CONNECTION_LIFETIME, stop.run_until_cancelled(connection.as_mut())).await;
    if !matches!(has_ended, Ok(Some(_))) {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(CALL_PATIENCE, connection).await;
    }
}
