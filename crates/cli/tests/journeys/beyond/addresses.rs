use std::net::{TcpListener, TcpStream};

use super::*;

#[test]
fn work_outside_the_allowed_folders_is_refused_through_links_too() {
    let world = shop(&[]);
    world.sh("mkdir -p ~/code ~/shop/sub; git clone -q . ~/code/app; ln -s ~/shop ~/code/link; git worktree add -q ~/code/tree");
    let earlier = world.start("shell", &[]);
    world.ok(&["config", "set", "allowed_roots", "~/code"]);
    for action in ["duplicate", "restart"] {
        assert_has(world.fails(1, &["session", action, &earlier]), &["outside the allowed"]);
    }
    let beside_it = ["session", "start", "--agent", "shell", "--dir", "../code/tree", "--worktree"];
    assert_has(world.fails(1, &beside_it), &["outside the allowed"]);
    for outside in ["../code/link", "../code/link/sub", "../code/app/../../shop"] {
        assert_has(
            world.fails(1, &["project", "add", outside]),
            &["outside the allowed folders", "allowed_roots"],
        );
        assert_has(
            world.fails(1, &["session", "start", "--agent", "shell", "--dir", outside]),
            &["outside the allowed"],
        );
        assert_has(world.fails(1, &["project", "clone", "x", "--into", outside]), &["outside the allowed"]);
    }
    assert_has(world.fails(1, &["project", "add", "../code/tree"]), &["outside the allowed"]);
    assert_has(world.fails(1, &["add", "true"]), &["outside the allowed"]);
    assert_eq!(each(&world.call("GET", "/folders", json!({}))["folders"], "name"), ["app", "tree"]);

    world.ok(&["project", "add", "../code/app"]);
    let worktree = world.worktree(&world.ready("touch a +app"));
    world.ok(&["session", "start", "--agent", "shell", "--dir", &worktree]);
}

#[test]
fn the_daemon_answers_at_its_listen_address_and_under_the_names_that_are_allowed() {
    let world = world();
    world.ok(&["config", "set", "listen", "127.0.0.24"]);
    world.ok(&["daemon", "restart"]);
    let (url, token) = world.api();
    let api = Caller::new(&url.replace("127.0.0.1", "127.0.0.24"), &token);
    let named = api.with("host", "board.internal:4280");
    assert_eq!(api.with("origin", &api.url).get("/api/tally").status, 200);
    assert_has(named.get("/api/tally").body, &["not allowed", "allowed_hosts"]);
    world.ok(&["config", "set", "allowed_hosts", "board.internal"]);
    assert_eq!(
        [&named, &named.with("origin", "http://board.internal:3000")].map(|it| it.get("/api/tally").status),
        [200, 403]
    );

    world.ok(&["config", "set", "listen", "192.0.2.1"]);
    assert_has(world.fails(1, &["daemon", "restart"]), &["not an address of this machine", "`listen`"]);
}

#[test]
fn the_documented_nginx_passes_signing_in_streams_sockets_and_large_files() {
    let world = shop(&[]);
    let address = TcpListener::bind("127.0.0.25:0").unwrap().local_addr().unwrap();
    let (home, public) = (world.path("").display().to_string(), format!("https://{address}"));
    let site = include_str!("../../../../../deploy/nginx.conf")
        .replace("listen 443", &format!("listen {address}"))
        .replace("http://127.0.0.1:4280", &world.api().0)
        .replace("/etc/ssl/private", &home)
        .replace("/etc/ssl", &home);
    let scratch = String::from_iter(
        ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|it| format!("{it}_temp_path {home}/tmp;")),
    );
    world.write("nginx.conf", &format!("user root; daemon off; master_process off; pid {home}/pid; events {{}} http {{ access_log off; {scratch} {site} }}"));
    ["openssl", "nginx"].iter().for_each(|program| world.install_server(program));
    world.sh("cd; openssl req -x509 -newkey ed25519 -nodes -subj /CN=board -keyout board.example.key -out board.example.pem");
    let mut nginx =
        world.command("nginx").args(["-e", "stderr", "-c", &format!("{home}/nginx.conf")]).spawn().unwrap();
    agentboard_testkit::spin(|| TcpStream::connect(address).is_ok() || nginx.try_wait().unwrap().is_some());

    let browser = Caller::over(TlsConfig::builder().disable_verification(true).build(), &public)
        .with("origin", &public);
    assert_eq!(browser.get("/").status, 403);
    world.ok(&["config", "set", "public_url", &public]);
    let link = text(&world.json(&["url"])["url"]);
    let issued = browser.post("/api/sign-in", json!({"code": link.split_once("#code=").unwrap().1})).body;
    let browser = browser.with("authorization", format!("Bearer {}", text(&issued["token"])));
    let events = browser.send("GET", "/api/events", &Value::Null).unwrap().into_body().into_reader();
    let added = browser.post("/api/attachments?name=large.txt", json!("x".repeat(5 << 20)));
    assert_eq!([added.status, browser.post("/api/todos", json!({"text": "true"})).status], [200, 200]);
    assert!(
        std::io::BufRead::lines(std::io::BufReader::new(events)).any(|line| line.unwrap().contains("SHOP-1"))
    );
    let socket = browser
        .with("connection", "upgrade")
        .with("upgrade", "websocket")
        .with("sec-websocket-version", "13");
    let upgraded =
        socket.with("sec-websocket-key", "AAAAAAAAAAAAAAAAAAAAAA==").send("GET", "/api/live", &Value::Null);
    assert_eq!(upgraded.unwrap().status(), 101);
    nginx.kill().and_then(|()| nginx.wait()).unwrap();
}
