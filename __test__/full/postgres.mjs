// A throwaway PostgreSQL cluster on loopback.
import { execFile, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, readdirSync, realpathSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { capture, defer, scratchDir, until, writePrivate } from "../support/index.mjs";
import { findProgram } from "./programs.mjs";

const DEBIAN_VERSIONS = "/usr/lib/postgresql";
const USER = "rfphub";
/** PostgreSQL's shutdown modes. After `immediate`, it recovers as from a crash. */
const SIGNALS = { fast: "SIGINT", immediate: "SIGQUIT" };

function programDirectory() {
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS) : [];
  const debian = versions.map((version) => join(DEBIAN_VERSIONS, version, "bin"));
  return dirname(realpathSync(findProgram("initdb", "postgresql", debian)));
}

/** PostgreSQL refuses to run as root. */
function owner() {
  if (process.getuid() !== 0) return { uid: process.getuid(), gid: process.getgid() };
  const id = (flag) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts a cluster that wants `password`. Given `tls`, a key and certificate, it wants TLS too. */
export async function startPostgres(t, { tls } = {}) {
  const [programs, directory, ids] = [programDirectory(), scratchDir(t), owner()];
  const options = { ...ids, cwd: directory, env: { LC_ALL: "C" } };
  const [data, password] = [join(directory, "data"), randomUUID()];
  chownSync(directory, ids.uid, ids.gid);
  const file = (name, content) => {
    const path = join(directory, name);
    writePrivate(path, content);
    chownSync(path, ids.uid, ids.gid);
    return path;
  };

  const setup = ["--no-sync", "--encoding=UTF8", `--pwfile=${file("password", password)}`];
  await promisify(execFile)(join(programs, "initdb"), [...setup, "-U", USER, data], options);
  const port = await freePort();
  const settings = Object.entries({
    port,
    listen_addresses: "127.0.0.1",
    unix_socket_directories: "",
    hba_file: file("hba", `${tls ? "hostssl" : "host"} all all 127.0.0.1/32 scram-sha-256\n`),
    // The machine stays up, so what was written survives without it.
    fsync: "off",
    ...(tls && {
      ssl: "on",
      ssl_key_file: file("key.pem", tls.key),
      ssl_cert_file: file("cert.pem", tls.cert),
    }),
  }).map(([name, value]) => `--${name}=${value}`);

  let running;
  async function start() {
    const child = spawn(join(programs, "postgres"), ["-D", data, ...settings], options);
    running = { child, exited: once(child, "close") };
    const log = capture(child.stderr);
    const isReady = () => log().includes("ready to accept connections");
    await until(() => isReady() || child.exitCode !== null, "PostgreSQL to start", 45_000);
    if (!isReady()) throw new Error(`PostgreSQL did not start: ${log()}`);
  }
  async function stop(mode = "immediate") {
    running.child.kill(SIGNALS[mode]);
    await running.exited;
  }
  async function query(database, statement, ssl = false) {
    const client = new pg.Client({ host: "127.0.0.1", port, user: USER, password, database, ssl });
    await client.connect();
    return (await client.query(statement).finally(() => client.end())).rows;
  }
  defer(t, stop);
  await start();

  let databases = 0;
  /** An empty database. `ssl` is how this process trusts the cluster. */
  async function newDatabase(ssl) {
    const name = `ledger_${++databases}`;
    await query("postgres", `CREATE DATABASE ${name}`, ssl);
    return {
      url: `postgres://${USER}@127.0.0.1:${port}/${name}`,
      env: { PGPASSWORD: password },
      query: (statement) => query(name, statement, ssl),
    };
  }
  return { start, stop, newDatabase };
}
