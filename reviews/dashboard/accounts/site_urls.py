from django.contrib.auth.views import LogoutView
from django.urls import path

from reviews.dashboard.accounts import account, home, invitations, passwords, setup

urlpatterns = [
    path("", home.home, name="home"),
    path("new-shop/", home.new_shop, name="new_shop"),
    path("setup/<slug:secret>/", setup.first_account, name="first_account"),
    path("join/<slug:secret>/", invitations.join, name="join"),
    path("login/", account.LoginView.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("account/", account.account, name="account"),
    path("password/", passwords.forgotten, name="forgotten_password"),
    path("password/<uidb64>/<token>/", passwords.ResetView.as_view(), name="mailed_reset"),
    path(
        "password/<int:issuer>/<uidb64>/<token>/",
        passwords.IssuedResetView.as_view(),
        name="issued_reset",
    ),
]
