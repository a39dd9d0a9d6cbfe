use agentboard_testkit::World;
use ureq::tls::{Certificate, RootCerts};

use super::*;

/// It trusts only the certificate with the fingerprint that was shown.
fn browser(world: &World, access: &Value) -> Caller {
    let url = text(&access["url"]);
    let host = url["https://".len()..].split(':').next().unwrap();
    let der = std::fs::read(world.path(format!(".agentboard/certificates/{host}.crt"))).unwrap();
    assert_eq!(agentboard_os::digest(&der).to_uppercase(), text(&access["fingerprint"]).replace(':', ""));
    let roots = RootCerts::new_with_certs(&[Certificate::from_der(&der).to_owned()]);
    Caller::over(TlsConfig::builder().root_certs(roots).build(), &url)
        .with("user-agent", "iPhone")
        .with("origin", url)
}

fn pair(browser: &Caller, offer: &Value) -> (Caller, String) {
    let issued = browser.post("/api/sign-in", json!({"code": offer["code"]})).body;
    (browser.with("authorization", format!("Bearer {}", text(&issued["token"]))), text(&issued["name"]))
}

/// At an address of its own, where no other test takes its port while it is off.
fn turn_on(world: &World, at: &str, span: &[&str]) -> Value {
    world.json(&[&["phone", "on", "--at", at], span].concat())
}

#[test]
fn a_phone_watches_adds_answers_and_approves_and_does_more_only_by_a_grant() {
    let (world, chats) = crate::automations::chatty_shop();
    crate::automations::channels::add_webhook(&world, "slack", &["--events", "done"]);
    let shell = world.start("shell", &[]);
    let browser = browser(&world, &turn_on(&world, "127.0.0.21", &[]));
    assert_has(world.ok(&["phone", "pair"]), &["█▀▀▀▀▀█", "https://127.0.0.21:", "SHA-256"]);
    let (phone, name) = pair(&browser, &world.json(&["phone", "pair"]));
    chats.await_post("slack", "A new device has been paired");
    assert_has(world.ok(&["activity"]), &["paired", &name, "iPhone at 127."]);

    assert_eq!(
        phone.post("/api/todos", json!({"text": "run 'touch a'; run 'rm -rf b'; say DONE: made"})).status,
        200
    );
    let answer = |wanted, allow| {
        phone
            .post(
                &format!("/api/approvals/{}", text(&world.await_approval(wanted)["id"])),
                json!({"allow": allow}),
            )
            .status
    };
    assert_eq!([answer("touch a", true), answer("rm -rf", true), answer("rm -rf", false)], [200, 403, 200]);
    world.ok(&["task", "wait", "SHOP-1"]);
    let say = |session: &str| {
        phone.post(&format!("/api/sessions/{session}/messages"), json!({"text": "true"})).status
    };
    let merge = || phone.post("/api/projects/-/tasks/SHOP-1/merge", json!({})).status;
    assert_eq!([say(&world.start("fake", &[])), say(&shell), merge()], [200, 403, 403]);
    assert_eq!(phone.get("/api/live").body["tasks"][0]["actions"], json!(["send"]));

    world.ok(&["phone", "grant", &name, "--terminals", "--merging"]);
    assert_eq!([say(&shell), merge(), phone.get("/api/phone").status], [200, 200, 403]);
    let (url, owner) = world.api();
    let at_desk = Caller { url, ..phone.clone() }.with("origin", world.api().0);
    let strangers = [
        at_desk,
        phone.with("authorization", format!("Bearer {owner}")),
        phone.with("origin", "https://evil.example"),
    ];
    assert_eq!(strangers.map(|it| it.get("/api/live").status), [401, 401, 403]);
}

#[test]
fn pairing_outlasts_restarts_and_the_switch_until_it_is_revoked_or_there_is_a_new_link() {
    let world = world();
    assert_has(world.fails(1, &["phone", "pair"]), &["is off"]);
    assert_has(world.fails(1, &["phone", "on"]), &["no local network"]);
    assert_has(world.fails(1, &["phone", "on", "--at", "192.0.2.1"]), &["not an address of this machine"]);
    let access = turn_on(&world, "localhost", &["--for", "never"]);
    assert_eq!((browser(&world, &access).get("/healthz").status, &access["until"]), (200, &Value::Null));

    let access = turn_on(&world, "127.0.0.22", &[]);
    let hours = text(&access["until"])
        .parse::<agentboard_model::Time>()
        .unwrap()
        .since(agentboard_model::Time::now());
    assert_eq!((hours.as_secs_f64() / 3600.0).round(), 8.0);
    let (stale, offer) = (world.json(&["phone", "pair"]), world.json(&["phone", "pair"]));
    let fresh = || browser(&world, &access);
    let try_code = |offer: &Value| fresh().post("/api/sign-in", json!({"code": offer["code"]})).status;
    assert_eq!(try_code(&stale), 401);
    let (first, name) =
        pair(&fresh(), &json!({"code": text(&offer["code"]).to_uppercase().replace('-', " ")}));
    assert_eq!(try_code(&offer), 401);
    let (second, _) = pair(&fresh(), &world.json(&["phone", "pair"]));
    let statuses =
        || [&first, &second].map(|it| Caller { http: fresh().http, ..it.clone() }.get("/api/tally").status);

    world.kill_daemon();
    assert_eq!(world.json(&["phone"])["fingerprint"], access["fingerprint"]);
    assert_eq!(statuses(), [200, 200]);
    let mut stream =
        Caller { http: fresh().http, ..first.clone() }.send("GET", "/api/events", &Value::Null).unwrap();
    world.ok(&["phone", "on", "--for", "1s"]);
    stream.body_mut().read_to_string().expect("its stream ends when access turns itself off");
    world.until(&["phone"], |access| access["on"] == false);
    assert!(first.send("GET", "/api/tally", &Value::Null).ok().is_none_or(|it| it.status() == 503));

    assert_eq!(world.json(&["phone", "on"])["url"], access["url"]);
    world.ok(&["phone", "revoke", &name]);
    assert_eq!(statuses(), [401, 200]);
    world.ok(&["phone", "new-link"]);
    assert_eq!(statuses(), [401, 401]);
}

#[test]
fn too_many_wrong_codes_block_the_address_even_for_the_right_one() {
    let world = world();
    let (browser, offer) =
        (browser(&world, &turn_on(&world, "127.0.0.23", &[])), world.json(&["phone", "pair"]));
    let try_code = |code: &Value| browser.post("/api/sign-in", json!({"code": code}));
    assert!((0..10).all(|guess| try_code(&json!(guess.to_string())).status == 401));
    let refused = try_code(&offer["code"]);
    assert_eq!((refused.status, &refused.body["hint"]), (429, &json!("Try again in 15 minutes.")));
    assert_has(world.ok(&["activity"]), &["blocked", "127."]);
}
