package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/data/azcosmos"

	"cosmos-loadgen/internal/report/anonymize"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/dockertest"
	"cosmos-loadgen/loadgen/internal/testsupport/fakegateway"
)

func succeeded[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// createChat makes a container of 400 RU/s under /roomId.
func createChat(t *testing.T, connection string, options *azcosmos.ClientOptions) *azcosmos.ContainerClient {
	t.Helper()
	client := succeeded(azcosmos.NewClientFromConnectionString(connection, options))(t)
	succeeded(client.CreateDatabase(t.Context(), azcosmos.DatabaseProperties{ID: "chat"}, nil))(t)
	database := succeeded(client.NewDatabase("chat"))(t)
	key := azcosmos.PartitionKeyDefinition{Paths: []string{"/roomId"}, Version: 2}
	succeeded(database.CreateContainer(t.Context(),
		azcosmos.ContainerProperties{ID: "messages", PartitionKeyDefinition: key},
		&azcosmos.CreateContainerOptions{ThroughputProperties: new(azcosmos.NewManualThroughputProperties(400))}))(t)
	return succeeded(database.NewContainer("messages"))(t)
}

func message(n int) []byte {
	return fmt.Appendf(nil, `{"id":"m%d","roomId":"lobby","userId":"u%d","text":"hello"}`, n, n%5)
}

var lobby = azcosmos.NewPartitionKeyString("lobby")

func countResults(t *testing.T, c *azcosmos.ContainerClient, sql string, key azcosmos.PartitionKey) (count int) {
	t.Helper()
	options := &azcosmos.QueryOptions{QueryParameters: []azcosmos.QueryParameter{{Name: "@user", Value: "u1"}}}
	for pager := c.NewQueryItemsPager(sql, key, options); pager.More(); {
		count += len(succeeded(pager.NextPage(t.Context()))(t).Items)
	}
	return count
}

// A client must be fast enough to be throttled, so other tests wait for these.
func TestSDKsAreThrottledAndWait(t *testing.T) {
	together(t, map[string]func(*testing.T){"azcosmos": throttleAzcosmos, "Python": throttlePython})
}

func throttleAzcosmos(t *testing.T) {
	out := t.TempDir()
	running := startProxy(t, nil, "--target", serverForSDKs(t), "--partitions", "4", "--out", out)
	messages := createChat(t, running.connection, nil)
	began, spent := time.Now(), 0.0
	for n := range 40 {
		spent += float64(succeeded(messages.CreateItem(t.Context(), lobby, message(n), nil))(t).RequestCharge)
	}
	// The room's partition has 100 RU/s, so the third hundred cannot be spent before the third second.
	if took := time.Since(began); spent < 220 || took < 1900*time.Millisecond {
		t.Errorf("spent %.0f RU in %v", spent, took)
	}
	read := succeeded(messages.ReadItem(t.Context(), lobby, "m7", nil))(t)
	var item struct{ UserID string }
	if err := json.Unmarshal(read.Value, &item); err != nil || item.UserID != "u2" || read.RequestCharge != 1 {
		t.Errorf("read %s for %v RU: %v", read.Value, read.RequestCharge, err)
	}
	if got := countResults(t, messages, "SELECT * FROM c", lobby); got != 40 {
		t.Errorf("%d items are stored, want 40", got)
	}
	if got := countResults(t, messages, "SELECT * FROM c WHERE c.userId = @user", azcosmos.PartitionKey{}); got != 8 {
		t.Errorf("the fan-out found %d items, want 8", got)
	}

	running.interrupt().expect(t, statusPassed, "got a 429", "list-by-userId fan-out", "Report:")
	r := readResult(t, filepath.Join(out, "proxy-chat-messages.json"))
	key := r.Keys[0]
	if key.Operations != 43 || key.FailedOperations != 0 || key.ThrottledRequests < 2 || key.ThrottledRequests > 4 {
		t.Errorf("%d operations, %d failed, %d 429s; want 43, 0, and one for each second of waiting",
			key.Operations, key.FailedOperations, key.ThrottledRequests)
	}
	if dearest := key.ByOperation[0]; dearest.Name != "list-by-userId" || dearest.Visits != 4 {
		t.Errorf("the dearest request is %+v", dearest)
	}
	if key.HotValues[0].Value[0].String() != "lobby" || r.Verdict.Best != nil || r.Target.Kind != result.TargetProxy {
		t.Errorf("hot values %v, verdict %+v, target %+v", key.HotValues, r.Verdict, r.Target)
	}
	if !strings.Contains(readText(t, filepath.Join(out, "proxy-chat-messages.html")), "fan out to every partition") {
		t.Error("the page names no fan-out")
	}
	if shared := succeeded(json.Marshal(anonymize.Result(r)))(t); strings.Contains(string(shared), "lobby") {
		t.Error("the anonymized result holds a key value")
	}
}

func throttlePython(t *testing.T) {
	python, out := pythonWithSDK(t), t.TempDir()
	running := startProxy(t, nil, "--target", serverForSDKs(t), "--partitions", "2", "--out", out)
	printed, err := exec.Command(python, "../docs/samples/shop.py", running.endpoint).CombinedOutput()
	if err != nil || !strings.Contains(string(printed), "120 orders stored, 12 open") {
		t.Fatalf("%v:\n%s", err, printed)
	}
	running.interrupt().expect(t, statusPassed)
	key := readResult(t, filepath.Join(out, "proxy-shop-orders.json")).Keys[0]
	// An SDK that missed the header would retry at once, nine times, and fail.
	if seconds := int64(key.RU/200) + 1; key.ThrottledRequests > seconds || key.FailedOperations > 0 {
		t.Errorf("%d 429s for %.0f RU, and %d failures", key.ThrottledRequests, key.RU, key.FailedOperations)
	}
	if key.ThrottledRequests == 0 || key.HotValues[0].Value[0].String() != "contoso" {
		t.Errorf("%d 429s, and the hot values %v", key.ThrottledRequests, key.HotValues)
	}
}

func TestProxyKeepsSecretsOutOfEverything(t *testing.T) {
	t.Parallel()
	const key = "c2VjcmV0LWtleS1vZi10aGUtYWNjb3VudA=="
	out := t.TempDir()
	server, recording := fakegateway.Start(t, fakegateway.Options{Key: key}), filepath.Join(out, "chat.jsonl")
	running := startProxy(t, map[string]string{keyVariable: key}, "--target", server.URL, "--out", out,
		"--record", recording)
	if !strings.HasPrefix(running.endpoint, "http://127.0.0.1:") {
		t.Errorf("without a host it listens on %s", running.endpoint)
	}
	noRetries := &azcosmos.ClientOptions{}
	noRetries.Retry.MaxRetries = -1
	messages := createChat(t, strings.Replace(running.connection, "YOUR_KEY", key, 1), noRetries)
	succeeded(messages.CreateItem(t.Context(), lobby, message(1), nil))(t)
	server.Exit()
	request := succeeded(http.NewRequest(http.MethodGet, running.endpoint+"dbs?sig=hidden", nil))(t)
	request.Header.Set("Authorization", "type=master&ver=1.0&sig=hidden")
	_ = succeeded(http.DefaultClient.Do(request))(t).Body.Close() //nolint:bodyclose // it is closed here

	ended := running.interrupt()
	ended.expect(t, statusPassed, "does not answer", "real data", "Recorded 1 row")
	everything := ended.stdout + ended.stderr
	for _, file := range succeeded(filepath.Glob(filepath.Join(out, "*.*")))(t) {
		everything += readText(t, file)
	}
	for _, secret := range []string{key, "sig=", "sig%3D", "type%3Dmaster", "PRIVATE KEY"} {
		if strings.Contains(everything, secret) {
			t.Errorf("the output holds %q", secret)
		}
	}
	if mode := succeeded(os.Stat(recording))(t).Mode(); runtime.GOOS != "windows" && mode != fs.FileMode(0o600) {
		t.Errorf("the recording has the mode %v", mode)
	}
}

func TestProxyServesTLSOnTheSamePort(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	running := startProxy(t, nil, "--target", fakegateway.Start(t, fakegateway.Options{}).URL, "--out", out)
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig.RootCAs = succeeded(readRoots(filepath.Join(out, certificateFile)))(t)
	defer transport.CloseIdleConnections()
	options := &azcosmos.ClientOptions{}
	options.Transport = &http.Client{Transport: transport}
	messages := createChat(t, strings.Replace(running.connection, "http://", "https://", 1), options)
	// The server says 1. With _ts there are five values: 4.95 + 5 × 0.4.
	if charge := succeeded(messages.CreateItem(t.Context(), lobby, message(1), nil))(t).RequestCharge; charge != 6.95 {
		t.Errorf("the write cost %v RU", charge)
	}
}

func TestProxyStartsAndRemovesTheEmulator(t *testing.T) {
	dockertest.Require(t)
	image := dockertest.FakeImage(t, fakegateway.Options{Advertise: "http://localhost:1/"})
	running := startProxy(t, nil, "--image", image, "--pull", "never", "--out", t.TempDir())
	succeeded(createChat(t, running.connection, nil).CreateItem(t.Context(), lobby, message(1), nil))(t)
	running.interrupt().expect(t, statusPassed, "No request was throttled")
	dockertest.AssertNoContainers(t, image)
}

func TestProxyRefusesBadInputBeforeItStarts(t *testing.T) {
	t.Chdir(t.TempDir())
	taken := succeeded(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer func() { _ = taken.Close() }()
	earlier := writeFile(t, "earlier.jsonl", "kept")
	target := fakegateway.Start(t, fakegateway.Options{}).URL
	for want, args := range map[string][]string{
		"write a host and a port": {"--listen", "8081"},
		"choose another --listen": {"--listen", taken.Addr().String()},
		"must lie between 1 and":  {"--partitions", "0"},
		"exists; remove it":       {"--record", earlier},
		"go together":             {"--tls-cert", earlier},
		"which is no URL":         {"--target", "model"},
		"no such file":            {"gone.yaml"},
	} {
		invoke(t, nil, append([]string{"proxy", "--listen", ":0", "--target", target}, args...)...).
			expect(t, statusBadInput, want)
	}
	if readText(t, earlier) != "kept" {
		t.Error("an earlier recording was replaced")
	}
}
