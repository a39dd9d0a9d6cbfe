class Agentboard < Formula
  desc "Board that runs your to-dos on coding agents"
  homepage "@HOMEPAGE@"
  version "@VERSION@"
  license any_of: ["MIT", "Apache-2.0"]

  depends_on "git"

  @SOURCES@

  def install
    bin.install "agentboard"
    man1.install Dir["share/man/man1/*"]
    generate_completions_from_executable(bin/"agentboard", "completions")
  end

  test do
    assert_match version.to_s, shell_output("#{bin}/agentboard --version")
  end
end
