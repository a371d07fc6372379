streams_add_browser_test(browser.helper browser.test.mjs)
