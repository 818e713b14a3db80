package pwsh

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/testkit"
)

// scripts are written as agents and people write them. Some are mistakes that PowerShell refuses.
var scripts = []string{
	"[CmdletBinding()]\nparam(\n  [Parameter(Mandatory = $true, HelpMessage = 'a ] b')][Alias('r')][string]$Repo,\n  " +
		"[switch]$Force\n)\ngit push",
	"$ErrorActionPreference = 'Stop'; git add -A; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }",
	"Get-ChildItem -Recurse -Include *.cs,*.csproj | Where-Object { $_.FullName -notmatch '\\\\(bin|obj)\\\\' } | " +
		"Select-Object -First 50",
	"$i = 0; Get-Content a.txt | % { $i++; '{0,4}: {1}' -f $i, $_ }",
	"(Get-Content a)[10..20] -join \"`n\"; $x = $lines[($n - 1)..($lines.Count - 1)]",
	"gci | select Name, @{ n = 'MB'; e = { [math]::Round($_.Length / 1MB, 2) } } | ft -AutoSize",
	"try { irm $u -Headers @{ 'User-Agent' = 'x' } } catch [System.Net.WebException], [IO.IOException] { " +
		"$_.Exception.Message } finally { }",
	"switch -Regex ($x) { '^a' { 1; break } { $_ -gt 1 } { 2 } default { 3 } }",
	"$o = [pscustomobject]@{\n  A = 1 # one\n  'B c' = if ($x) { 2 } else { 3 }\n}\n$o.'B c'; $o.$name",
	"<# a\ncomment #> git log --format=\"%h %s\" -n 5 HEAD~3..HEAD -- 'src/*.go' 2>&1 >out.txt",
	"& \"$env:ProgramFiles\\Git\\bin\\bash.exe\" -lc 'ls'; . .\\env.ps1; ${env:ProgramFiles(x86)}",
	"$list = [System.Collections.Generic.List[string]]::new(); [void]$list.Add('a'); $list.Where{ $_ }.Count",
	"git commit -m “Typographic” –q; 7z x a.zip; 1kb + 0x1F * -2.5",
	"function Get-Thing { [OutputType([string])] param($a = @(), $b) begin { } process { return ,$a } end { } }",
	"do { $n-- } while ($n -gt 0); while ($true) { break }; for (;;) { break }",
	"git status\n  | Out-String; $a ??= 1; $b = $a ? 'x' : 'y'; $x -is [string]; -not (Test-Path a) -and !$b",
	"@\"\n$($x.Name) \"quoted\" `$5\n\"@ | python -; icacls a --% /grant x:(F)",
	"$a, $b = 'x y' -split ' '; $env:PATH += ';C:\\bin'; $h['k'] = 1; \"$(\"in $(1 + 1)\")\"",
	"cat <<EOF\nhello\nEOF", "git rev-list @{u}..HEAD", "if ($x) { git push", "echo 'open",
	"git push && ", "@'text'@", "try { a }", "a )",
}

func TestParserAgreesWithPowerShells(t *testing.T) {
	const judge = `ConvertTo-Json @([Console]::In.ReadToEnd() | ConvertFrom-Json | % {
		$faults = $null; [void][Management.Automation.Language.Parser]::ParseInput($_, [ref]$null, [ref]$faults); $faults.Count -eq 0 })`
	h := testkit.NewHome(t)
	h.Set("LC_ALL", "C.UTF-8")
	h.Set("POWERSHELL_TELEMETRY_OPTOUT", "1")
	got := h.Run("", string(jsondoc.Encode(scripts)), testkit.Tool(t, "pwsh"), "-NoProfile", "-Command", judge)
	var accepted []bool
	if err := json.Unmarshal([]byte(got.Stdout), &accepted); err != nil || len(accepted) != len(scripts) {
		t.Fatalf("%v: %+v", err, got)
	}
	for i, script := range scripts {
		if _, fault := Parse(script); (fault == nil) != accepted[i] {
			t.Errorf("%q: PowerShell accepts it: %v, but got %v", script, accepted[i], fault)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, unit := range []string{
		"(", "$(", "{", "@{a=", `"$(`, "if (1) {", "-not ", "$a=", "$a[", "[int]", "a ", "a;", "1+",
	} {
		if _, fault := Parse(strings.Repeat(unit, 1_000_000) + "$x"); fault == nil || fault.Limit == 0 && unit != "[int]" {
			t.Errorf("a million of %q: %v", unit, fault)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, script := range scripts {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		stmts, fault := Parse(script)
		if fault != nil && stmts != nil {
			t.Error("there are statements beside an error")
		}
		for _, stmt := range stmts {
			if int(stmt.Pos().Offset()) > len(script) {
				t.Errorf("a statement starts at %d", stmt.Pos().Offset())
			}
		}
	})
}
