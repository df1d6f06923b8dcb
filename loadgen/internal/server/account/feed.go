package account

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"

	"cosmos-loadgen/loadgen/internal/server/gateway"
)

// feed is one page of a list of resources.
type feed struct {
	Databases          []struct{ ID string }
	PartitionKeyRanges []keyRange
	continuation       string
}

type keyRange struct {
	ID, MinInclusive string
	Parents          []string
}

// list reads every page of the resources of one type under their parent's link.
func (a *Account) list(ctx context.Context, resourceType, parent string, visit func(*feed)) error {
	const maxPages = 1000
	page := &feed{}
	for range maxPages {
		from := page.continuation
		err := retryTransient(ctx, func() (err error) {
			page, err = a.get(ctx, resourceType, parent, from)
			return err
		})
		if err != nil {
			return err
		}
		visit(page)
		if page.continuation == "" {
			return nil
		}
	}
	return errors.New("the list does not end")
}

func (a *Account) get(ctx context.Context, resourceType, parent, continuation string) (*feed, error) {
	address := *a.Endpoint
	address.Path = "/" + strings.TrimPrefix(parent+"/"+resourceType, "/")
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	secret, _ := base64.StdEncoding.DecodeString(a.Key) // Open has checked it
	request.Header = gateway.Signed(secret, resourceType, parent)
	if a.Token != nil {
		scope := a.Endpoint.Scheme + "://" + a.Endpoint.Hostname() + "/.default"
		token, err := a.Token.GetToken(ctx, policy.TokenRequestOptions{Scopes: []string{scope}})
		if err != nil {
			return nil, fmt.Errorf("signing in to Entra ID: %w", err)
		}
		request.Header.Set("Authorization", url.QueryEscape("type=aad&ver=1.0&sig="+token.Token))
	}
	if continuation != "" {
		request.Header.Set(continuationHeader, continuation)
	}
	response, err := a.transport.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	page := &feed{continuation: response.Header.Get(continuationHeader)}
	if json.NewDecoder(response.Body).Decode(page) != nil {
		return nil, errMalformed
	}
	return page, nil
}
